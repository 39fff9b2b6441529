import type { Cluster } from '../cluster/cluster';
import type { PodRecord, Records } from '../cluster/records/records';
import type { Behaviours } from '../kube/versions';
import type { PluginArgs } from './config/args';
import type { NodeBits } from './node-bits';
import type { NodeTable } from './node-table';
import type { FailureDetail, RejectionDetail, SchedulerCaveat, ScoreCalculation } from './plugin-results';
import type { PodFollower, ResidentChange } from './pod-change-log';
import type { StateCache, StateFactory } from './state-cache';

/** What a plugin may read. Nodes are known by their index in `nodes`. */
export interface PluginContext {
  cluster: Cluster;
  nodes: NodeTable;
  states: StateCache;
  behaviours: Behaviours;
  args: PluginArgs;
}

/** The nodes, besides the changed one, whose verdict may now differ. */
export type Affected = readonly number[] | 'all' | undefined;

export interface Filter extends PodFollower {
  /** Set when all nodes of each of these groups always get one verdict, and no other node's ever changes. */
  readonly alike?: readonly (readonly number[])[];
  /** The nodes on which the filter ends in an error. If a cycle reaches it on one, the pod is refused everywhere. */
  readonly erring?: Iterable<number>;
  /** Set when `follow` is all that it needs in a trial, which then leaves the node's entry as it is. */
  readonly keepsCounts?: true;
  passes(node: number): boolean;
  /** True if it is plain, without asking each, that every node passes. */
  passesEverywhere?(): boolean;
  /** Asked only of a node that does not pass. */
  failures(node: number): FailureDetail[];
  follow?(change: ResidentChange): Affected;
}

export interface Scorer extends PodFollower {
  /** Each node's score, if it depends on that node alone. Ranking then keeps a sum of these, and skips `addScores`. */
  readonly local?: Uint8Array;
  /** True while the plugin has nothing to score by, and so skips the pod. */
  readonly isIdle?: boolean;
  /** Adds `weight` times each node's score of 0 to 100. */
  addScores(feasible: NodeBits, weight: number, totals: Int32Array): void;
  /** The arithmetic behind the last scores. */
  working(node: number): ScoreCalculation;
}

/** A scorer that gives all nodes of a class one score. Ranking then scores only the best node of each class. */
export interface ClassScorer extends Scorer {
  readonly classOf: Int32Array;
  /** More than the highest class. */
  readonly classes: number;
  /** From 0 to 100. `samples` have at least one node of each class that is among the feasible. */
  scoresOf(samples: readonly number[], feasible: NodeBits): number[];
}

export interface PluginState<State> extends StateFactory<State> {
  /** Asked in each cycle, where other pods decide whether the plugin takes part. */
  isSkipped?(): boolean;
}

export interface PreFilterResult {
  rejection?: RejectionDetail;
  /** The only nodes worth filtering. */
  narrowTo?: ReadonlySet<string>;
}

/** Kinds that a plugin reads, besides nodes and pods. */
export interface KindsRead {
  kinds: readonly (keyof Records)[];
  /** Whether this pod's answer rests on them, and so needs a caveat if they are missing. */
  when(pod: PodRecord, cluster: Cluster): boolean;
  /** False where kube-scheduler does not try a waiting pod again after a change to them. */
  requeues?: false;
}

/**
 * The first three are not asked again for the next replica, unless the pod has claims, a state has no `inputs`, or an
 * object other than a pod has changed. So what depends on other pods belongs in the state, or in `isSkipped`.
 */
export interface ExtensionPoints {
  preFilter(pod: PodRecord, context: PluginContext): PreFilterResult | undefined;
  /** Nothing, when every node passes. */
  filter(pod: PodRecord, context: PluginContext): PluginState<Filter> | undefined;
  /** Nothing, when the plugin skips this pod. */
  score(pod: PodRecord, context: PluginContext): PluginState<Scorer> | undefined;
  /** Writes into the cluster what the pod takes on its node, so that the next pod cannot have it. */
  reserve(pod: PodRecord, nodeName: string, cluster: Cluster): void;
}

/** A cycle in which no node passed. `failures` are each node's first. */
export interface FailedCycle {
  rejectedBy: string | undefined;
  failures: readonly (readonly (FailureDetail | { code: 'narrowed' })[])[];
}

export interface PostFilterResult {
  /** Its part of the scheduler's message. An error takes the place of all parts. */
  remark?: string;
  error?: string;
  /** A ResourceClaim that gives up its devices. */
  frees?: string;
}

/** One of kube-scheduler's plugins. `Points` names the filter or score that it has, for the registry's types. */
export type Plugin<Name extends string = string, Points extends 'filter' | 'score' = never> = {
  name: Name;
  /** Of its score in the default profile; 1 if left out. */
  weight?: number;
  reads?: readonly KindsRead[];
  /** Runs before preemption. */
  postFilter?(pod: PodRecord, cluster: Cluster, cycle: FailedCycle): PostFilterResult;
  /** Its `reserve` also runs where pods are only tried on nodes, as in an autoscaler's simulation. */
  reservesInTrials?: true;
  /** Fetches code that few clusters need, before a query with these parameters runs. Nothing if it needs none. */
  load?(cluster: Cluster, params: unknown): Promise<void> | undefined;
  /** What the replay of this plugin leaves out for the pod. */
  caveats?(pod: PodRecord, cluster: Cluster): SchedulerCaveat[];
} & Partial<ExtensionPoints> &
  Pick<ExtensionPoints, Points>;

/** The `follow` of a filter that reads nothing but the node's own pods. */
export const ownNodeOnly = (): Affected => undefined;
