import type { Change, Cluster } from '../cluster/cluster';
import type { NodeEntry } from '../cluster/nodes/node-entry';
import { residenceOf } from '../cluster/pod-state';
import type { PodRecord } from '../cluster/records/records';
import { demandOf } from '../kube/pod-demand';
import { profileFor } from './config/choose';
import type { SchedulerConfig } from './config/profile';
import type { Failure } from './failure';
import { Filtering } from './filtering';
import { NodeBits } from './node-bits';
import { NodeTable } from './node-table';
import type { CycleOutcome, Explanation } from './outcome';
import { PLUGINS } from './plugins/registry';
import { PodPlugins } from './pod-plugins';
import { VictimSearch } from './preemption/victims';
import { explainScores, pickBest } from './scoring';
import { StateCache } from './state-cache';
import { unschedulable } from './unschedulable';

const RESERVES = PLUGINS.flatMap(({ reserve }) => reserve ?? []);

interface SchedulerCache {
  nodes: NodeTable;
  states: StateCache;
  /** Space that every cycle reuses. */
  feasible: NodeBits;
  totals: Int32Array;
}

function cacheFor(entries: readonly NodeEntry[]): SchedulerCache {
  const size = entries.length;
  return {
    nodes: new NodeTable(entries),
    states: new StateCache(size),
    feasible: new NodeBits(size),
    totals: new Int32Array(size),
  };
}

/** A placed pod as it would be, were it waiting for a node again. */
export const offItsNode = (pod: PodRecord, { behaviours }: Cluster): PodRecord => ({
  ...pod,
  nodeName: undefined,
  nominatedNodeName: undefined,
  resize: undefined,
  demand: demandOf(pod.spec, undefined, behaviours),
});

/**
 * Replays kube-scheduler on a cluster, and follows every later change to it.
 * It stays subscribed for the cluster's life, so give it a fork.
 */
export class Scheduler {
  /** Called before preemption reads the budgets' statuses, for whoever keeps those up to date. */
  refreshBudgets: (() => void) | undefined;
  private cache: SchedulerCache | undefined;
  private lastPlugins: PodPlugins | undefined;
  private readonly victims: VictimSearch;

  constructor(
    readonly cluster: Cluster,
    public config: SchedulerConfig,
    /** Breaks ties between nodes, as upstream does. Without it, the first name wins. */
    private readonly random?: () => number,
  ) {
    this.victims = new VictimSearch(cluster);
    cluster.subscribe((change) => this.follow(change));
  }

  /** One cycle for a pod without a node. Nothing is bound or evicted. */
  schedule(pod: PodRecord): CycleOutcome {
    return this.decide(this.filtering(pod));
  }

  /** The same cycle with all of its working. A pod that has a node is first taken off it. */
  explain(pod: PodRecord): Explanation {
    if (this.cluster.get('Pod', pod.namespace, pod.name)?.nodeName) return this.explainAfresh(pod);
    const filtering = this.filtering(pod);
    const { plugins, context } = filtering;
    const outcome = this.decide(filtering);
    const feasible = filtering.feasible(new NodeBits(context.nodes.size));
    const isScored = outcome.type === 'scheduled' && !outcome.nominated && feasible.count > 1;
    const scored = new Set(isScored ? feasible.list() : []);
    const { totalAt, scoresAt } = explainScores(
      isScored ? plugins.scorers() : [],
      feasible,
      context.nodes.size,
    );
    return {
      profile: plugins.profile,
      outcome,
      rejections: filtering.rejections,
      nodes: this.cluster.entries.map(({ node }, index) => ({
        node: node.name,
        failures: filtering.allFailures(index),
        total: scored.has(index) ? totalAt(index) : undefined,
      })),
      scoresOf: (name) => {
        const index = this.cluster.nodeIndex(name);
        return scored.has(index) ? scoresAt(index) : [];
      },
    };
  }

  /** The filters alone: the positions in `entries` of the nodes that pass, of all or of some. Valid until the next cycle. */
  feasibleNodes(pod: PodRecord, among?: readonly number[]): Int32Array {
    const filtering = this.filtering(pod);
    if (filtering.rejections.length > 0) return new Int32Array();
    if (!among) return filtering.feasible(this.ready().feasible).list();
    return Int32Array.from(among).filter((node) => filtering.passes(node));
  }

  /** Every filter's failures on a node, until the cluster changes. Nothing for a pod that is rejected outright. */
  failuresOf(pod: PodRecord): ((node: string) => Failure[]) | undefined {
    const filtering = this.filtering(pod);
    if (filtering.rejections.length > 0) return undefined;
    return (node) => filtering.allFailures(this.cluster.nodeIndex(node));
  }

  /** Puts the pod on the node, with what the plugins reserve for it there. */
  bind(pod: PodRecord, nodeName: string): PodRecord {
    const bound = { ...pod, nodeName, nominatedNodeName: undefined };
    for (const reserve of RESERVES) reserve(bound, nodeName, this.cluster);
    this.cluster.put(bound);
    return bound;
  }

  private filtering(pod: PodRecord): Filtering {
    const { cluster } = this;
    const profile = profileFor(this.config, pod.spec.schedulerName, cluster.catalog);
    if (!this.lastPlugins?.suit(pod, profile)) {
      const { nodes, states } = this.ready();
      const context = { cluster, nodes, states, behaviours: cluster.behaviours, args: profile.args };
      this.lastPlugins = new PodPlugins(pod, context, profile);
    }
    return new Filtering(pod, this.lastPlugins);
  }

  private decide(filtering: Filtering): CycleOutcome {
    const { pod, plugins, context } = filtering;
    const gates = pod.spec.schedulingGates;
    if (gates.length > 0 && plugins.profile.honoursGates) return { type: 'gated', gates };
    const cache = this.ready();
    const feasible = filtering.rejections.length > 0 ? undefined : filtering.feasible(cache.feasible);
    if (!feasible?.count)
      return unschedulable(filtering, this.victims.trialsFor(filtering, this.refreshBudgets));

    const nominee = pod.nominatedNodeName ? this.cluster.nodeIndex(pod.nominatedNodeName) : -1;
    const nominated = nominee >= 0 && feasible.has(nominee);
    const { node, ties } =
      nominated || feasible.count === 1
        ? { node: nominated ? nominee : (feasible.list()[0] as number), ties: 0 }
        : pickBest(plugins.scorers(), feasible, cache.totals, context, this.random);
    return {
      type: 'scheduled',
      node: context.nodes.node(node).name,
      feasible: feasible.count,
      ties,
      nominated,
    };
  }

  private explainAfresh(pod: PodRecord): Explanation {
    const fork = this.cluster.fork();
    fork.remove('Pod', pod.key);
    return new Scheduler(fork, this.config).explain(offItsNode(pod, fork));
  }

  private ready(): SchedulerCache {
    this.cache ??= cacheFor(this.cluster.entries);
    return this.cache;
  }

  private follow(change: Change): void {
    const { kind, before, after } = change;
    this.victims.follow(change);
    if (kind === 'Pod') {
      this.followPod(before as PodRecord | undefined, -1);
      this.followPod(after as PodRecord | undefined, 1);
      return;
    }
    this.lastPlugins = undefined;
    if (kind === 'Node' || kind === 'Namespace') this.cache = undefined;
    else this.cache?.states.forgetFacts(kind);
  }

  private followPod(pod: PodRecord | undefined, delta: 1 | -1): void {
    const name = pod && residenceOf(pod);
    const node = name ? this.cluster.nodeIndex(name) : -1;
    if (!pod || node < 0 || !this.cache) return;
    this.cache.nodes.put(node, this.cluster.entries[node] as NodeEntry);
    this.cache.states.podChanges.record({ pod, node, delta, supposed: false });
  }
}
