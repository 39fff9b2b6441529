import { group } from '../cluster/groups';
import { withoutPod, withPod } from '../cluster/nodes/node-entry';
import type { PodRecord } from '../cluster/records/records';
import { refOf } from '../cluster/relations';
import { groupBy } from '../kube/table';
import { type Failure, type Rejection, traitsOf } from './failure';
import type { FilterResults } from './filter-results';
import type { NodeBits } from './node-bits';
import type { PluginContext } from './plugin';
import type { FilterName } from './plugins/registry';
import type { PodPlugins } from './pod-plugins';

const NO_NOMINEES = new Map<number, PodRecord[]>();

function nomineesAhead(pod: PodRecord, { cluster }: PluginContext): ReadonlyMap<number, PodRecord[]> {
  const all = cluster.inGroup<'Pod'>(group.nominated);
  if (all.length === 0) return NO_NOMINEES;
  const byNode = groupBy(
    all.filter((other) => other.key !== pod.key && other.spec.priority >= pod.spec.priority),
    (other) => cluster.nodeIndex(other.nominatedNodeName ?? ''),
  );
  byNode.delete(-1);
  return byNode;
}

/** The filtering half of one pod's cycle. */
export class Filtering {
  readonly context: PluginContext;
  readonly rejections: Rejection[] = [];
  private readonly results: FilterResults[];
  private readonly narrowedBy: FilterName[] = [];
  private narrowedTo: ReadonlySet<string> | undefined;
  /** By node, the waiting pods for which it keeps room against this one. */
  private readonly nominated: ReadonlyMap<number, PodRecord[]>;
  private firstByNode: Failure[][] | undefined;

  constructor(
    readonly pod: PodRecord,
    readonly plugins: PodPlugins,
  ) {
    this.context = plugins.context;
    for (const result of plugins.preFilters) this.preFilter(result);
    this.results = plugins.filters();
    this.nominated = nomineesAhead(pod, this.context);
    for (const { filter } of this.results) if (filter.erring) this.rejectOnError(filter.erring);
  }

  /** Makes `nodes` those that pass. */
  feasible(nodes: NodeBits): NodeBits {
    nodes.setAll(!this.narrowedTo);
    if (this.narrowedTo) {
      for (const name of [...this.narrowedTo, this.pod.nominatedNodeName ?? '']) {
        const node = this.context.cluster.nodeIndex(name);
        if (node >= 0) nodes.set(node, this.passes(node));
      }
      return nodes;
    }
    for (const results of this.results) results.removeRefused(nodes);
    for (const node of this.nominated.keys()) if (nodes.has(node)) nodes.set(node, this.passes(node));
    return nodes;
  }

  passes(node: number): boolean {
    const passesAll = () => this.results.every(({ filter }) => filter.passes(node));
    return (
      !this.isNarrowedOut(node) &&
      passesAll() &&
      (!this.nominated.has(node) || this.reserving(node, passesAll))
    );
  }

  /** What kube-scheduler reports for a node: the failures of the first plugin that refuses it. */
  firstFailures(node: number): Failure[] {
    if (this.isNarrowedOut(node)) return [this.narrowing()];
    if (!this.nominated.has(node)) return this.firstRefusal(node);
    const reserved = this.reserving(node, () => this.firstRefusal(node));
    return reserved.length > 0 ? reserved : this.firstRefusal(node);
  }

  /** `firstFailures` of every node, outside any trial. */
  firstFailuresByNode(): Failure[][] {
    this.firstByNode ??= Array.from({ length: this.context.nodes.size }, (_, node) =>
      this.firstFailures(node),
    );
    return this.firstByNode;
  }

  /** Every plugin's failures for a node, outside any trial. */
  allFailures(node: number): Failure[] {
    const failures = this.nominated.has(node)
      ? this.results.flatMap((results) => this.failuresBesideNominees(results, node))
      : this.everyRefusal(node);
    return this.isNarrowedOut(node) ? [this.narrowing(), ...failures] : failures;
  }

  /** Adds or takes away a pod for a trial. The caller undoes it before the cycle ends. */
  suppose(pod: PodRecord, node: number, delta: 1 | -1): void {
    const { nodes } = this.context;
    const change = { pod, node, delta, supposed: true };
    let needsEntry = false;
    for (const { filter } of this.results) {
      if (!filter.follow) continue;
      filter.follow(change);
      needsEntry ||= !filter.keepsCounts;
    }
    if (needsEntry) nodes.put(node, (delta > 0 ? withPod : withoutPod)(nodes.entry(node), pod));
  }

  /** Pods that share all of these are asking the same question. */
  get filters(): readonly FilterResults[] {
    return this.results;
  }

  /** Whether the same filters will give the same verdict on a node, in any trial, for as long as its entry stays. */
  restsOnEntryAlone(node: number): boolean {
    if (this.narrowedTo || this.nominated.has(node)) return false;
    return this.results.every(({ filter, plugin }) => !filter.follow || plugin === 'NodeResourcesFit');
  }

  private firstRefusal(node: number): Failure[] {
    for (const results of this.results) if (!results.filter.passes(node)) return results.reasons(node);
    return [];
  }

  private everyRefusal(node: number): Failure[] {
    const first = this.narrowedTo ? undefined : this.firstByNode?.[node];
    let failures: Failure[] | undefined;
    for (const results of this.results) {
      if (results.filter.passes(node)) continue;
      failures = failures ? failures.concat(results.reasons(node)) : (first ?? results.reasons(node));
    }
    return failures ?? [];
  }

  private failuresBesideNominees(results: FilterResults, node: number): Failure[] {
    const own = results.failures(node);
    const reserved = this.reserving(node, () => results.failures(node));
    if (own.length > 0) return reserved.length > 0 ? reserved : own;
    const reservedFor = this.nominated.get(node)?.map(refOf);
    return reserved.map((failure) => ({ ...failure, reservedFor }));
  }

  private reserving<Result>(node: number, ask: () => Result): Result {
    const pods = this.nominated.get(node) ?? [];
    for (const pod of pods) this.suppose(pod, node, 1);
    const result = ask();
    for (const pod of pods) this.suppose(pod, node, -1);
    return result;
  }

  private preFilter({ plugin, rejection, narrowTo }: PodPlugins['preFilters'][number]): void {
    if (rejection && !this.rejections.some(({ code }) => code === rejection.code))
      this.rejections.push({ plugin, ...rejection });
    if (!narrowTo) return;
    this.narrowedBy.push(plugin);
    this.narrowedTo = new Set([...narrowTo].filter((name) => this.narrowedTo?.has(name) ?? true));
    if (this.narrowedTo.size === 0) {
      this.rejections.push({ plugin, code: 'narrowed-to-nothing', plugins: this.narrowedBy });
    }
  }

  private rejectOnError(erring: Iterable<number>): void {
    for (const node of [...erring].sort((a, b) => a - b)) {
      const [failure] = this.firstFailures(node);
      if (!failure || !traitsOf(failure).isError) continue;
      const { name } = this.context.nodes.node(node);
      this.rejections.push({ plugin: failure.plugin, code: 'filter-error', node: name, failure });
      return;
    }
  }

  /** The pod's own nominated node is filtered before any narrowing applies. */
  private isNarrowedOut(node: number): boolean {
    if (!this.narrowedTo) return false;
    const { name } = this.context.nodes.node(node);
    return !this.narrowedTo.has(name) && name !== this.pod.nominatedNodeName;
  }

  private narrowing(): Failure {
    // Upstream also blames whichever plugin refused the nominated node.
    const nominee = this.context.cluster.nodeIndex(this.pod.nominatedNodeName ?? '');
    const blamed = nominee < 0 ? [] : this.firstFailures(nominee).map(({ plugin }) => plugin);
    const plugins =
      blamed.length > 0 ? [...new Set([...this.narrowedBy, ...blamed])].sort() : this.narrowedBy;
    return { plugin: this.narrowedBy[0] as FilterName, code: 'narrowed', plugins };
  }
}
