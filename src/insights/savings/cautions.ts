import { instanceTypeOf, purchaseOf, zoneOf } from '../../cluster/nodes/traits';
import type { PodRecord } from '../../cluster/records/records';
import { workloadOf } from '../../cluster/relations';
import { countOf, plural } from '../../kube/format';
import { groupBy } from '../../kube/table';
import { CORDON_TAINT, isTolerated } from '../../kube/taints';
import type { Plan, Terms } from '../../planning/savings/model';
import type { Savings } from '../../planning/savings/search';
import type { InsightContext } from '../context';
import { doNotEvictMark, nodeAutoscalerOf, nodeAutoscalers } from '../node-autoscalers/node-autoscaler';
import { inventedNote } from '../text/money';
import { code, listed, type Sentence, say } from '../text/sentence';
import { nodeLinks } from '../text/words';
import { distinct, namesIn } from '../whatif/words';
import { demandText } from './stay-text';

const ownersOf = ({ cluster }: InsightContext, pods: readonly PodRecord[]) =>
  namesIn(cluster, distinct(pods.map((pod) => workloadOf(cluster, pod))));

/** The demands that even today's nodes do not meet. */
export function unmetText({ cluster }: InsightContext, { unmet }: Savings, terms: Terms): Sentence[] {
  return unmet.map(({ demand, workloads }) => {
    if (demand === 'surviveZone' && !cluster.entries.some(({ node }) => zoneOf(node)))
      return say`No node has a zone label, so all count as one zone, and no plan survives its loss.`;
    const who = workloads.length > 0 && say`: pods of ${namesIn(cluster, workloads)} would have no place`;
    return say`Even today's nodes do not ${demandText(demand, terms)}${who}. A plan may do no worse than they do.`;
  });
}

/** Someone asked that these nodes stay, and only an autoscaler would listen. */
export function markedNodesText({ cluster }: InsightContext, { removed }: Plan): Sentence[] {
  return nodeAutoscalers(cluster).flatMap(({ keepNodeKey: key }) => {
    const nodes = removed.flatMap(({ node }) => (node.annotations[key] === 'true' ? node.name : []));
    if (nodes.length === 0) return [];
    return [
      say`The plan removes ${nodeLinks(nodes)} despite ${plural(nodes.length, 'its', 'their')} annotation ${code(key)}. Keep ${plural(nodes.length, 'it', 'them')} if that still holds.`,
    ];
  });
}

/** Someone asked that these pods be left alone, and only an autoscaler would listen. */
export function markedText(context: InsightContext, { removed }: Plan): Sentence[] {
  const marked = removed.flatMap(({ node, pods }) =>
    pods.flatMap((pod) => {
      const mark = doNotEvictMark(context.cluster, pod, node, context.now);
      return mark ? { pod, key: mark.key } : [];
    }),
  );
  return [...groupBy(marked, ({ key }) => key)].map(([key, own]) => {
    const pods = own.map(({ pod }) => pod);
    const nodes = [...new Set(pods.map(({ nodeName }) => nodeName as string))];
    return say`The plan evicts pods of ${ownersOf(context, pods)} despite their annotation ${code(key)}, which a drain ignores. To spare them, keep ${nodeLinks(nodes)}.`;
  });
}

/** A rollout that stands still may go on once a drain has taken its pods. */
export function rolledText({ cluster }: InsightContext, { result, steps }: Plan): Sentence[] {
  const rolled = steps.length > 0 ? result.removals.filter(({ cause }) => cause === 'rolled') : [];
  if (rolled.length === 0) return [];
  const names = namesIn(cluster, distinct(rolled.map(({ workload }) => workload)));
  return [
    say`An unfinished rollout of ${names} goes on during the plan, and ends ${countOf(rolled.length, 'more pod')}.`,
  ];
}

/** Names what the user's list lacks, since a row may be there under another `purchase`. */
function unpricedText({ cluster }: InsightContext, unpriced: readonly string[]): Sentence {
  const nodes = unpriced.flatMap((name) => cluster.entry(name)?.node ?? []).filter(instanceTypeOf);
  const kinds = groupBy(nodes, (node) => `${instanceTypeOf(node)} (${purchaseOf(node) ?? 'on-demand'})`);
  const advice = kinds.size > 0 && say` Give a price for ${listed([...kinds.keys()])}.`;
  return say`${nodeLinks(unpriced)} ${plural(unpriced.length, 'has', 'have')} no price, so today's total is unknown, and no other type is tried in ${plural(unpriced.length, 'its', 'their')} place.${advice}`;
}

/** What the plan leaves no room for, and what it takes for granted. */
export function planCaveats(
  context: InsightContext,
  { before, plan, unpriced, ended }: Savings,
  { surviveNode, surviveZone, hpaMax, free }: Terms,
): Sentence[] {
  const { cluster, prices } = context;
  const { unplaced, placements } = plan.result;
  const helped = plan === before ? [] : placements.flatMap(({ pod, wasPending }) => (wasPending ? pod : []));
  const autoscaler = plan !== before && nodeAutoscalerOf(cluster);
  const moved = plan.removed.flatMap(({ pods }) => pods);
  const returning = moved.filter(({ spec }) => isTolerated(CORDON_TAINT, spec.tolerations));
  const unsized = moved.filter(({ demand: { requests } }) => !requests.cpu || !requests.memory);
  const caveats = [
    ended === 'stopped' && say`The search was stopped. A longer one may find a cheaper plan.`,
    ended === 'limit' && say`The search reached its limit of replays, so a cheaper plan may exist.`,
    unpriced.length > 0 && (prices || unpriced.length < before.nodes) && unpricedText(context, unpriced),
    inventedNote(prices),
    moved.length > 0 &&
      !(surviveNode || surviveZone || hpaMax || free) &&
      say`No room is kept for a lost node, a rollout or more replicas, unless you demand it.`,
    unplaced.length > 0 &&
      say`No room is planned for ${countOf(unplaced.length, 'pod')} that ${plural(unplaced.length, 'has', 'have')} no node today.`,
    helped.length > 0 &&
      say`The nodes also hold ${countOf(helped.length, 'pod')} of ${ownersOf(context, helped)} that ${plural(helped.length, 'has', 'have')} no node today, since a waiting pod takes any room that it finds.`,
    unsized.length > 0 &&
      say`The plan goes by requests, and moves ${countOf(unsized.length, 'pod')} of ${ownersOf(context, unsized)} with none for CPU or for memory. No room is planned for what ${plural(unsized.length, 'it uses', 'they use')}.`,
    returning.length > 0 &&
      say`Pods of ${ownersOf(context, returning)} tolerate a cordon, so they may land on a node that goes, and end with it.`,
    autoscaler &&
      say`These nodes may be managed by ${autoscaler.name}. Change its limits too, or it may undo the plan.`,
    plan.added.length > 0 &&
      say`A new node is taken to reserve what today's do, and to attach as many volumes.`,
  ];
  return caveats.filter((each): each is Sentence => !!each && each.length > 0);
}
