import { isWhole } from '../../cluster/coverage';
import type { PodRecord } from '../../cluster/records/records';
import { coverageCaveats, replayCaveats, whyMissing } from '../../insights/caveats';
import type { InsightContext } from '../../insights/context';
import { unschedulablePods } from '../../insights/node-autoscalers/node-autoscaler';
import type { AutoscalerReplay, Growth } from '../../insights/node-autoscalers/replay';
import { code, listed, type Sentence, say } from '../../insights/text/sentence';
import { countOf, plural } from '../../kube/format';
import { groupBy } from '../../kube/table';
import type { ScenarioRun } from '../../whatif/result';
import { BLIND_SCALE_DOWN, isMisjudged } from './devices';
import { CONTROLLERS } from './drain-rules';
import { type Flags, flagsOf } from './flags';
import { atZero, groupFit, groupNames } from './group-fit';
import { nodeGroupsOf } from './groups';
import { type Judgement, scaleDown } from './scale-down';
import { heldByMinimum, paceOf, verdictsOf } from './scale-down-words';
import { EXPANDERS, type GrowingGroup, scaleUp } from './scale-up';
import { haltOf, staleness } from './status';

const sumOf = (groups: readonly GrowingGroup[], read: (group: GrowingGroup) => number) =>
  groups.reduce((sum, group) => sum + read(group), 0);

/** On GKE a pool has a group in each zone, and they are counted together. */
export const growthOf = (groups: readonly GrowingGroup[]): Growth[] =>
  [...groupBy(groups, ({ label }) => label)].flatMap(([label, parts]) => {
    const [from, nodes] = [sumOf(parts, ({ target }) => target), sumOf(parts, ({ added }) => added)];
    const pods = sumOf(parts, (group) => group.pods.length);
    const tied = [...new Set(parts.flatMap(({ tiedWith }) => tiedWith))];
    const text = say`${code(label)} grows from ${from} to ${countOf(from + nodes, 'node')}, for ${countOf(pods, 'waiting pod')}${tied.length > 0 && say`, unless the expander picks ${listed(tied.map(code), { last: 'or' })}`}.`;
    return nodes > 0 ? { group: label, nodes, text } : [];
  });

function* growing(
  context: InsightContext,
  flags: Flags,
): ScenarioRun<Omit<AutoscalerReplay, 'nodes' | 'pace'>> {
  const waiting = unschedulablePods(context.cluster);
  if (waiting.length === 0) return { caveats: [] };
  const outcome = yield* scaleUp(context, flags, waiting);
  const stateOf = groupFit(context, flags, outcome);
  const empty = atZero(outcome.groups);
  const unknown = flags.expander.filter((name) => !EXPANDERS[name] && name !== 'random');
  return {
    growth: growthOf(outcome.groups),
    notHelped: outcome.notHelped.map((pod) => {
      const { state, sentence } = stateOf(pod);
      return { pod, why: sentence, isUnsure: state === 'unknown' };
    }),
    caveats: [
      empty.length > 0 &&
        say`${plural(empty.length, 'Group')} ${groupNames(empty)} ${plural(empty.length, 'is', 'are')} at zero, with no node to copy, and so not tried. The real autoscaler may grow ${plural(empty.length, 'it', 'them')}.`,
      unknown.length > 0 &&
        say`The expander ${listed(unknown.map(code))} is not replayed. Of the groups that would help, the one that wastes least is shown.`,
    ].filter((caveat) => !!caveat),
  };
}

/** What the verdicts rest on, and is not known. */
function gapsIn({ cluster, config }: InsightContext, flags: Flags, judged: readonly Judgement[]): Sentence[] {
  const assumed = nodeGroupsOf(cluster).filter(
    (each) => each.isAssumed && judged.some(({ group }) => group === each),
  );
  const pods: PodRecord[] = judged.flatMap((each) =>
    each.reason === 'NoPlaceToMovePods' ? each.stuck.pod : each.reason ? [] : each.moved,
  );
  const samples = [...new Map(pods.map((pod) => [pod.spec, pod])).values()];
  const unread = CONTROLLERS.filter(
    (kind) => !isWhole(cluster.coverage(kind)) && samples.some(({ owner }) => owner?.kind === kind),
  );
  return [
    assumed.length > 0 &&
      say`The autoscaler's status is not in view, or does not show which group is ${groupNames(assumed, 'or')}. Those nodes are taken to be autoscaled, with no minimum or maximum.`,
    samples.some((pod) => isMisjudged(pod, flags)) && BLIND_SCALE_DOWN,
    ...unread.map(
      (kind) => say`${whyMissing(cluster.coverage(kind), `${kind}s`)}, so each pod's is taken to exist.`,
    ),
    ...[
      ...coverageCaveats(cluster, samples.length > 0 ? ['PodDisruptionBudget'] : []),
      ...replayCaveats(cluster, config, samples).filter((caveat) => caveat.code !== 'sampling'),
    ].map(({ sentence }) => sentence),
  ].filter((caveat) => !!caveat);
}

export function* replay(context: InsightContext, only?: string): ScenarioRun<AutoscalerReplay> {
  const { cluster, now } = context;
  const { flags, inUse, origin } = flagsOf(context);
  const judged = yield* scaleDown(context, flags, only);
  const { caveats, ...growth } = only ? { caveats: [] } : yield* growing(context, flags);
  const stale = staleness(cluster, now);
  return {
    nodes: verdictsOf(context, flags, judged),
    heldByMinimum: heldByMinimum(judged),
    pace: paceOf(flags, judged),
    halted: haltOf(cluster),
    ...growth,
    flags: inUse,
    caveats: [...(stale ? [stale] : []), origin, ...caveats, ...gapsIn(context, flags, judged)],
  };
}
