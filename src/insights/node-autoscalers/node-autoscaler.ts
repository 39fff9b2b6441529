import type { Cluster } from '../../cluster/cluster';
import { conditionOf, isTerminating } from '../../cluster/pod-state';
import type { EventRecord, NodeRecord, PodRecord } from '../../cluster/records/records';
import type { Addon } from '../../kube/addon';
import type { ObjectRef } from '../../kube/object';
import type { Labels, Requirement } from '../../kube/selector';
import { groupBy } from '../../kube/table';
import type { Taint } from '../../kube/taints';
import { ownNodeFor } from '../../whatif/extensions/own-nodes';
import type { ScenarioRun } from '../../whatif/result';
import type { InsightContext } from '../context';
import type { Sentence } from '../text/sentence';
import type { AutoscalerReplay } from './replay';

/** What a node autoscaler does about one pod, by its objects and events, or else by its rules. */
export interface ScaleUpState {
  /** A node is `expected` where the rules give one, and none is seen yet. `ignored` is of the pod. */
  state: 'on-its-way' | 'expected' | 'failing' | 'at-limit' | 'no-match' | 'ignored' | 'unknown';
  sentence: Sentence;
}

export interface ScaleUpContext extends InsightContext {
  /** Where `cluster` is a scenario's outcome, the real one, of which the autoscaler's objects still speak. */
  before?: Cluster;
}

/** A pool's description of the nodes that it makes, whose size is the autoscaler's to choose. */
export interface PoolTemplate {
  name: string;
  labels: Labels;
  requirements: readonly Requirement[];
  taints: Taint[];
}

export interface NodeAutoscaler {
  isPresent(cluster: Cluster): boolean;
  /** Whether the node bears its mark, so that no other autoscaler removes it. */
  claims(node: NodeRecord): boolean;
  stateFor(context: ScaleUpContext, pod: PodRecord): ScaleUpState;
  /** What it would do now. With a node's name, only that node is judged. */
  replay(context: InsightContext, only?: string): ScenarioRun<AutoscalerReplay>;
  /** The reasons of the Normal events in which it says why a node stays, and the objects that get them. */
  explains?: { reasons: readonly string[]; subjectsOf(cluster: Cluster, node: string): ObjectRef[] };
  /** The ConfigMap of its status, where that is not the one that is followed. */
  statusElsewhere?(cluster: Cluster): { namespace: string; name: string } | undefined;
  /** The key of the pod's annotation that its drain honours, and kubectl's does not. */
  doNotEvictKey(pod: PodRecord, now: number): string | undefined;
  /** The key of the annotation that, set to `true` on a node, tells it to leave the node alone. */
  keepNodeKey: string;
  /** Whether it wrote an event that has one of kube-scheduler's reasons. */
  isOwnEvent?(event: EventRecord): boolean;
  /** Those that its pools declare. */
  startupTaints?(cluster: Cluster): Taint[];
  /** Why its limits do not allow nodes for all of these pods together. */
  limitPassedBy(context: ScaleUpContext, pods: readonly PodRecord[]): Sentence | undefined;
  /** A pool that the pod's labels and taints match, and that has no node to copy. */
  emptyPoolFor?(cluster: Cluster, pod: PodRecord): PoolTemplate | undefined;
}

export interface NodeAutoscalerHooks extends Addon {
  nodeAutoscaler?: NodeAutoscaler;
}

/** Autoscalers give up on a new node after this long, by default. */
export const NODE_ARRIVAL_MS = 15 * 60_000;

/** With two autoscalers, the one that has more hope to offer speaks. */
const MOST_TELLING: ScaleUpState['state'][] = [
  'on-its-way',
  'expected',
  'failing',
  'at-limit',
  'unknown',
  'no-match',
  'ignored',
];

const isPromise = ({ state }: ScaleUpState) => state === 'on-its-way' || state === 'expected';

export const addsNoNode = (found: ScaleUpState): boolean => !isPromise(found) && found.state !== 'unknown';

/** The pods that autoscalers act on: those that the scheduler has refused, and that a new node could help. */
export const unschedulablePods = (cluster: Cluster): PodRecord[] =>
  cluster
    .unplacedPods()
    .filter((pod) => conditionOf(pod, 'PodScheduled')?.reason === 'Unschedulable')
    .filter((pod) => !isTerminating(pod) && !pod.nominatedNodeName && pod.owner?.kind !== 'DaemonSet');

/** All that are known, whether or not the cluster has them. */
export const nodeAutoscalers = ({ catalog }: Cluster): (NodeAutoscaler & { name: string })[] =>
  (catalog.addons as readonly NodeAutoscalerHooks[]).flatMap(({ name, nodeAutoscaler }) =>
    nodeAutoscaler ? { name, ...nodeAutoscaler } : [],
  );

export const presentAutoscalers = (cluster: Cluster) =>
  nodeAutoscalers(cluster).filter(({ isPresent }) => isPresent(cluster));

export const nodeAutoscalerOf = (cluster: Cluster) =>
  nodeAutoscalers(cluster).find(({ isPresent }) => isPresent(cluster));

/** Neither autoscaler reads the other's mark, so on a node that one claims only its own counts. */
export function doNotEvictMark(cluster: Cluster, pod: PodRecord, node: NodeRecord, now: number) {
  const all = nodeAutoscalers(cluster);
  const owner = all.find(({ claims }) => claims(node));
  for (const { name, doNotEvictKey } of owner ? [owner] : all) {
    const key = doNotEvictKey(pod, now);
    if (key) return { key, by: name };
  }
  return undefined;
}

/** Undefined without an autoscaler, for a DaemonSet's pod, which no new node helps, and for one that gets its own. */
export function autoscalerStateFor(context: ScaleUpContext, pod: PodRecord) {
  if (pod.owner?.kind === 'DaemonSet' || ownNodeFor(context.cluster, pod)) return undefined;
  return presentAutoscalers(context.before ?? context.cluster)
    .map(({ name, stateFor }) => ({ ...stateFor(context, pod), by: name }))
    .sort((a, b) => MOST_TELLING.indexOf(a.state) - MOST_TELLING.indexOf(b.state))[0];
}

/** Whether nodes will come for all of some pods. With no autoscaler it is empty. */
export interface NodeOutlook {
  /** Who may add them, if its rules give every pod one. */
  autoscaler?: string;
  /** Why some will not come. */
  hindrance?: Sentence;
  /** Why it cannot be told. */
  doubt?: Sentence;
}

export function nodeOutlook(context: ScaleUpContext, pods: readonly PodRecord[]): NodeOutlook {
  const shapes = [...groupBy(pods, ({ spec }) => spec).values()].flatMap((alike) => {
    const state = autoscalerStateFor(context, alike[0]);
    return state ? { ...state, alike } : [];
  });
  const refusal = shapes.find(addsNoNode);
  if (refusal) return { hindrance: refusal.sentence };
  const shares = groupBy(shapes, ({ by }) => by);
  for (const { name, limitPassedBy } of nodeAutoscalers(context.cluster)) {
    const own = shares.get(name)?.flatMap(({ alike }) => alike);
    const hindrance = own && limitPassedBy(context, own);
    if (hindrance) return { hindrance };
  }
  const unsure = shapes.find((shape) => !isPromise(shape));
  if (unsure) return { doubt: unsure.sentence };
  return shares.size > 0 ? { autoscaler: [...shares.keys()].join(' and ') } : {};
}
