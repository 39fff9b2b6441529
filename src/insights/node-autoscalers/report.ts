import type { Cluster } from '../../cluster/cluster';
import { isWhole } from '../../cluster/coverage';
import { refOf, workloadOf } from '../../cluster/relations';
import { countOf, plural } from '../../kube/format';
import { compareText, groupBy } from '../../kube/table';
import type { ScenarioRun } from '../../whatif/result';
import { whyMissing } from '../caveats';
import type { InsightContext } from '../context';
import { joined, listed, plainText, type Sentence, say } from '../text/sentence';
import { asSentence } from '../text/words';
import { presentAutoscalers } from './node-autoscaler';
import type { AutoscalerReplay, NodeVerdict } from './replay';

type Replay = AutoscalerReplay & { name: string };

/** What no replay can do without: it would find room that is not there. */
function gapIn(cluster: Cluster): Sentence | undefined {
  const kind = ['Node', 'Pod'].find((each) => !isWhole(cluster.coverage(each)));
  return kind ? say`${whyMissing(cluster.coverage(kind), `${kind.toLowerCase()}s`)}.` : undefined;
}

function* replayAll(context: InsightContext, only?: string): ScenarioRun<Replay[]> {
  const replays: Replay[] = [];
  for (const { name, replay } of presentAutoscalers(context.cluster))
    replays.push({ name, ...(yield* replay(context, only)) });
  return replays;
}

/** The first autoscaler that judges a node speaks for it. */
function verdictsIn(replays: readonly Replay[]) {
  const byNode = new Map<string, NodeVerdict & { autoscaler?: string }>();
  for (const { name, nodes } of replays.toReversed())
    for (const verdict of nodes) byNode.set(verdict.node, { ...verdict, autoscaler: name });
  return byNode;
}

const unmanaged = (node: string): NodeVerdict & { autoscaler?: string } => ({
  node,
  removable: false,
  reason: 'NotAutoscaled',
  why: say`no autoscaler manages it`,
});

/** Pods that every autoscaler leaves waiting, by workload and cause. */
function notHelpedIn(cluster: Cluster, replays: readonly Replay[]) {
  const refusals = groupBy(
    replays.flatMap(({ notHelped = [] }) => notHelped),
    ({ pod }) => pod.key,
  );
  const pods = [...refusals.values()]
    .filter(({ length }) => length === replays.length)
    .map((all) => ({
      pod: all[0].pod,
      why: joined(all.map(({ why }) => why)),
      isUnsure: all.some(({ isUnsure }) => isUnsure),
    }))
    .map((each) => ({ ...each, workload: workloadOf(cluster, each.pod) }))
    .sort((a, b) => compareText(a.pod.key, b.pod.key));
  return [...groupBy(pods, ({ workload, why }) => JSON.stringify(workload) + plainText(why)).values()].map(
    (alike) => ({
      workload: alike[0].workload,
      why: alike[0].why,
      isUnsure: alike[0].isUnsure,
      pods: alike.map(({ pod }) => refOf(pod)),
    }),
  );
}

function absence(cluster: Cluster) {
  const isSure = cluster.coverage('ConfigMap').state === 'complete';
  return {
    headline: say`No node autoscaler is ${isSure ? 'found' : 'in view'}.`,
    detail: say`Bayplan looks for an autoscaler's pod, its status and its node pools.${!isSure && ' One whose objects were not read may still run.'}`,
  };
}

/** What the cluster's node autoscalers would do now, to every node and for every waiting pod. */
export function* nodeAutoscalerReport(context: InsightContext) {
  const { cluster } = context;
  const gap = gapIn(cluster);
  const replays = gap ? [] : yield* replayAll(context);
  const verdicts = verdictsIn(replays);
  const nodes = (replays.length > 0 ? cluster.entries : []).map(
    ({ node }) => verdicts.get(node.name) ?? unmanaged(node.name),
  );
  const growth = replays.flatMap((replay) => replay.growth ?? []);
  const notHelped = notHelpedIn(cluster, replays);
  const going = nodes.filter(({ removable }) => removable);
  const risky = going.filter(({ drainRisks }) => drainRisks?.length).length;
  const added = growth.reduce((sum, each) => sum + each.nodes, 0);
  const waiting = (isUnsure: boolean) =>
    notHelped.flatMap((each) => (each.isUnsure === isUnsure ? each.pods : [])).length;
  const [left, unsure] = [waiting(false), waiting(true)];
  const uncounted = replays.find(({ mayHelp }) => mayHelp);
  const halted = replays.flatMap((replay) => (replay.halted ? [replay.halted] : []));
  const held = replays.reduce((sum, { heldByMinimum = 0 }) => sum + heldByMinimum, 0);
  const atMost = going.length > 1 && replays.some(({ isEachAlone }) => isEachAlone) && 'up to ';
  const outcome = asSentence(
    say`${listed(replays.map(({ name }) => name))} would remove ${atMost}${going.length - held || 'none'} of ${countOf(nodes.length, 'node')}${(added > 0 || !uncounted) && say`, and add ${added || 'none'}`}`,
  );
  const found = {
    headline: halted[0] ?? outcome,
    detail: joined([
      halted.length > 0 && say`What follows holds once it acts again. ${outcome}`,
      held > 0 && say`${going.length} are unneeded, but no group goes below its minimum.`,
      risky > 0 && say`The real drain of ${countOf(risky, 'node')} may fail, or lose a pod.`,
      uncounted &&
        asSentence(
          say`${uncounted.name} may add nodes for ${countOf(uncounted.mayHelp ?? 0, 'waiting pod')}; how many depends on instance types that are not in view`,
        ),
      left > 0 && say`${countOf(left, 'waiting pod')} ${plural(left, 'gets', 'get')} no node.`,
      unsure > 0 &&
        say`Whether a node comes for ${countOf(unsure, left > 0 ? 'other' : 'waiting pod')} is unknown.`,
    ]),
  };
  const unknown = gap && { headline: say`What the node autoscalers would do is unknown.`, detail: gap };
  return {
    ...(unknown ?? (replays.length > 0 ? found : absence(cluster))),
    isUnknown: !!gap,
    autoscalers: replays.map(({ name }) => name),
    nodes,
    growth,
    notHelped,
    pace: replays.flatMap(({ pace }) => pace),
    flags: replays.flatMap(({ flags = [] }) => flags),
    caveats: replays.flatMap(({ caveats }) => caveats),
  };
}

export type NodeAutoscalerReport =
  ReturnType<typeof nodeAutoscalerReport> extends Generator<unknown, infer Report, never> ? Report : never;

/** For a node's page. */
export interface NodeFate extends Partial<NodeVerdict>, Pick<AutoscalerReplay, 'flags' | 'caveats'> {
  tone: 'ok' | 'warning' | 'neutral' | 'unknown';
  headline: Sentence;
}

function fateHeadline({ autoscaler, removable, reason, why }: ReturnType<typeof unmanaged>): Sentence {
  if (reason === 'Unknown') return say`Whether ${autoscaler} would remove this node is unknown: ${why}.`;
  if (reason === 'CurrentlyBeingDeleted') return say`This node is on its way out, and is not judged again.`;
  if (reason === 'NotAutoscaled') return say`This node stays: ${why}.`;
  return asSentence(say`${autoscaler} ${removable ? 'would remove' : 'keeps'} this node: ${why}`);
}

/** Null where there is no autoscaler, or no such node. */
export function* nodeFate(context: InsightContext, name: string): ScenarioRun<NodeFate | null> {
  const { cluster } = context;
  if (!cluster.entry(name) || presentAutoscalers(cluster).length === 0) return null;
  const gap = gapIn(cluster);
  if (gap)
    return {
      tone: 'unknown',
      headline: say`Whether it would be removed is unknown.`,
      detail: gap,
      caveats: [],
    };
  const replays = yield* replayAll(context, name);
  const verdict = verdictsIn(replays).get(name) ?? unmanaged(name);
  const own = replays.find((replay) => replay.name === verdict.autoscaler);
  const { removable, reason, detail, drainRisks } = verdict;
  return {
    ...verdict,
    tone:
      reason === 'Unknown'
        ? 'unknown'
        : !removable
          ? 'neutral'
          : drainRisks?.length || own?.halted
            ? 'warning'
            : 'ok',
    headline: fateHeadline(verdict),
    detail: joined([own?.halted, detail, ...(own?.pace ?? [])]),
    flags: own?.flags,
    caveats: own?.caveats ?? [],
  };
}
