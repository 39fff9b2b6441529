import type { Cluster } from '../../cluster/cluster';
import { isWhole } from '../../cluster/coverage';
import { limitsOf, type NodeEntry, requestedOn } from '../../cluster/node-entry';
import { perEntry } from '../../cluster/per-entry';
import { DataPool } from '../../cluster/pool';
import { compareResourceNames } from '../../kube/resources';

/** One resource of a node, or of several nodes together. */
export interface Allocation {
  resource: string;
  allocatable: number;
  requested: number;
  /** Pod slots have none. */
  limits: number | undefined;
  /** Only where the metrics API reports it, and for several nodes only if it does for all. */
  usage: number | undefined;
  /** For several nodes of which only some report: what those use. */
  usageAtLeast?: number;
  /** What is not requested. A node that is over its allocatable takes nothing from the others. */
  free: number;
}

/** How many of the cluster's pods are behind the sums: with `some`, requests and limits are lower bounds. */
export type PodsKnown = 'all' | 'some' | 'none';

export function podsKnown(cluster: Cluster): PodsKnown {
  if (isWhole(cluster.coverage('Pod'))) return 'all';
  return cluster.count('Pod') > 0 ? 'some' : 'none';
}

const limitsOn = perEntry(limitsOf);

function addUp(entry: NodeEntry, resource: string): Allocation {
  const allocatable = entry.node.allocatable[resource] ?? 0;
  const requested = requestedOn(entry, resource);
  const limits = resource === 'pods' ? undefined : (limitsOn(entry)[resource] ?? 0);
  return {
    resource,
    allocatable,
    requested,
    limits,
    usage: undefined,
    free: Math.max(0, allocatable - requested),
  };
}

const COMMON_SUMS = new Map(
  ['cpu', 'memory', 'pods', 'ephemeral-storage'].map((resource) => [
    resource,
    perEntry((entry) => addUp(entry, resource)),
  ]),
);

/** An allocation without its usage, which changes apart from the node's entry. */
export const sumsOn = (entry: NodeEntry, resource: string): Allocation =>
  COMMON_SUMS.get(resource)?.(entry) ?? addUp(entry, resource);

const usageOn = (cluster: Cluster, { node }: NodeEntry, resource: string) =>
  cluster.get('NodeMetrics', '', node.name)?.usage[resource];

export const allocationOf = (cluster: Cluster, entry: NodeEntry, resource: string): Allocation => ({
  ...sumsOn(entry, resource),
  usage: usageOn(cluster, entry, resource),
});

export function totalOf(cluster: Cluster, entries: readonly NodeEntry[], resource: string): Allocation {
  const total = { resource, allocatable: 0, requested: 0, limits: 0, free: 0 };
  const mayBeMeasured = cluster.count('NodeMetrics') > 0 && (resource === 'cpu' || resource === 'memory');
  let [used, measured] = [0, 0];
  for (const entry of entries) {
    const sums = sumsOn(entry, resource);
    total.allocatable += sums.allocatable;
    total.requested += sums.requested;
    total.limits += sums.limits ?? 0;
    total.free += sums.free;
    const usage = mayBeMeasured ? usageOn(cluster, entry, resource) : undefined;
    used += usage ?? 0;
    if (usage !== undefined) measured++;
  }
  return {
    ...total,
    limits: resource === 'pods' ? undefined : total.limits,
    usage: measured > 0 && measured === entries.length ? used : undefined,
    usageAtLeast: measured > 0 && measured < entries.length ? used : undefined,
  };
}

/** The share of allocatable that is requested. Asking for what a node has none of is infinitely over. */
export const requestedShare = (entry: NodeEntry, resource: string): number => {
  const { requested, allocatable } = sumsOn(entry, resource);
  return requested === 0 ? 0 : requested / allocatable;
};

const lists = new DataPool();

/** Nodes of a kind share one list. */
const resourcesOn = perEntry(({ node: { allocatable }, requested }) =>
  lists.share(
    [allocatable, requested].flatMap((amounts) => Object.keys(amounts).filter((name) => amounts[name])),
  ),
);

/** CPU, memory, pod slots, and whatever else one of the nodes offers or is asked for. */
export function resourcesOf(entries: readonly NodeEntry[]): string[] {
  const names = new Set(['cpu', 'memory', 'pods', ...[...new Set(entries.map(resourcesOn))].flat()]);
  return [...names].sort(compareResourceNames);
}
