import type { NodeEntry } from '../../cluster/nodes/node-entry';
import type { PodRecord } from '../../cluster/records/records';
import type { ScaleUpContext, ScaleUpState } from '../../insights/node-autoscalers/node-autoscaler';
import { funnel } from '../../insights/pending/causes/blockers';
import { predicateOf } from '../../insights/pending/messages/failure-text';
import { code, joined, listed, type Sentence, say } from '../../insights/text/sentence';
import { quoted } from '../../insights/text/words';
import { countOf, formatResource, plural, resourceName } from '../../kube/format';
import { nodeMatcher } from '../../kube/node-selector';
import { rejectedNodesOf } from '../../planning/fixes/rejected-nodes';
import type { Failure } from '../../scheduler/failure';
import { Scheduler } from '../../scheduler/scheduler';
import { isMisjudged, misjudgedState } from './devices';
import type { Flags } from './flags';
import type { NodeGroup } from './groups';
import { type GrowingGroup, type Obstacle, roomIn, type ScaleUp } from './scale-up';
import { addCopy } from './templates';

export const groupNames = (groups: readonly NodeGroup[], last = 'and'): Sentence =>
  listed([...new Set(groups.map(({ label }) => label))].map(code), { last });

export const atZero = <Group extends NodeGroup>(groups: readonly Group[]): Group[] =>
  groups.filter(({ nodes, target, max }) => nodes.length === 0 && target === 0 && max > 0);

/** The empty groups that the pod seems meant for: it asks for what no node has, or by a word of the group's name. */
export function emptyGroupsFor(groups: readonly NodeGroup[], entries: readonly NodeEntry[], pod: PodRecord) {
  const { spec, demand } = pod;
  const isSelected = nodeMatcher(spec);
  const lacksResource = Object.entries(demand.requests).some(
    ([resource, amount]) => amount > 0 && !entries.some(({ node }) => node.allocatable[resource]),
  );
  if (!lacksResource && entries.some(({ node }) => isSelected(node))) return [];
  const terms = spec.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const wanted = [
    ...Object.values(spec.nodeSelector),
    ...terms.flatMap(({ matchExpressions = [] }) => matchExpressions.flatMap(({ values = [] }) => values)),
  ];
  const byName = atZero(groups).filter(({ name }) =>
    wanted.some((value) => `-${name}-`.includes(`-${value}-`)),
  );
  return byName.length > 0 || !lacksResource ? byName : atZero(groups);
}

function obstacleText(group: GrowingGroup, by: Obstacle): Sentence {
  const name = code(group.label);
  if (by === 'unhealthy') return say`${name} is Unhealthy`;
  if (by === 'backoff')
    return say`${name} failed to grow, and is in backoff${group.error && say` (${quoted(group.error)})`}`;
  if (by !== 'maximum') return say`another node of ${name} would pass the limit ${code(`--${by}`)}`;
  const size = countOf(group.target + group.added, 'node');
  return say`${name} ${group.added > 0 ? `grows to ${size} for other pods,` : `has ${size}`} against a limit of ${group.max}`;
}

function misfitText(group: NodeGroup, failures: Failure[], pod: PodRecord): Sentence {
  const [rule] = funnel(rejectedNodesOf([{ node: group.label, failures }]));
  const failure = rule?.example;
  const why =
    failure?.code === 'insufficient'
      ? failure.allocatable === 0
        ? say`has no ${resourceName(failure.resource)}`
        : say`has only ${formatResource(failure.resource, Math.max(failure.allocatable - failure.used, 0))} free`
      : rule && predicateOf(rule, pod.namespace);
  return say`a new node of ${code(group.label)} ${why ?? 'cannot take it'}`;
}

/** Tries pods on a new node of each group, and says whether one can come. */
export function groupFit(context: ScaleUpContext, flags: Flags, { groups, after }: ScaleUp) {
  const scheduler = new Scheduler(after.fork(), context.config);
  const blindly = misjudgedState(context);
  const copies = groups.flatMap((group) => {
    if (!group.template) return [];
    const copy = addCopy(scheduler.cluster, group.template, group.coming + group.added);
    return { group, copy, room: roomIn(after, group, flags) };
  });
  const refuses = (state: ScaleUpState['state'], why: Sentence): ScaleUpState => ({
    state,
    sentence: say`The cluster autoscaler adds no node, because ${why}.`,
  });

  return (pod: PodRecord): ScaleUpState => {
    if (isMisjudged(pod, flags)) return blindly(pod);
    const failuresOn = scheduler.failuresOf(pod);
    const tried = copies.map((each) => ({ ...each, failures: failuresOn?.(each.copy) }));
    const fitting = tried.filter(({ failures }) => failures?.length === 0);
    const open = fitting.filter(({ room }) => room.most > 0).map(({ group }) => group);
    if (open.length > 0) {
      const isSure = open.some(({ isAssumed }) => !isAssumed);
      const fits = say`a new node of ${groupNames(open, 'or')} would take the pod`;
      return isSure
        ? { state: 'expected', sentence: say`The cluster autoscaler may add a node: ${fits}.` }
        : {
            state: 'unknown',
            sentence: say`Whether the cluster autoscaler will add a node is unknown: ${fits}, but its status does not show whether that group may grow.`,
          };
    }
    if (fitting.length > 0) {
      const obstacles = listed(fitting.map(({ group, room }) => obstacleText(group, room.by)));
      return fitting.some(({ room }) => room.by === 'unhealthy' || room.by === 'backoff')
        ? refuses('failing', obstacles)
        : refuses('at-limit', say`a pool is at its limit: ${obstacles}`);
    }
    const misfits = listed(tried.map(({ group, failures = [] }) => misfitText(group, failures, pod)));
    const meant = emptyGroupsFor(groups, after.entries, pod);
    const unseen = meant.length > 0 ? meant : groups.filter(({ template, max }) => !template && max > 0);
    if (unseen.length === 0 && tried.length > 0) return refuses('no-match', say`no pool matches: ${misfits}`);
    return {
      state: 'unknown',
      sentence: joined([
        say`Whether the cluster autoscaler will add a node is unknown.`,
        unseen.length > 0 &&
          say`${plural(unseen.length, 'Group')} ${groupNames(unseen)} ${plural(unseen.length, 'has', 'have')} no nodes in view, so what a new one would offer is known only to the cloud.`,
        tried.length > 0 && meant.length === 0 && say`Of the others, ${misfits}.`,
      ]),
    };
  };
}
