import type { Cluster } from '../../cluster/cluster';
import { isWhole } from '../../cluster/coverage';
import { type NodeEntry, requestedOn } from '../../cluster/node-entry';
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

const COMMON = ['cpu', 'memory', 'pods', 'ephemeral-storage'];
const SUMS_A_RESOURCE = 3;

/** Allocatable, requests and limits in one flat list, which a pass over all nodes fetches sooner than objects. */
function addUp(entry: NodeEntry, resources: readonly string[]): number[] {
  const sums: number[] = [];
  for (const resource of resources) {
    let limits = 0;
    if (resource !== 'pods') for (const { demand } of entry.pods) limits += demand.limits[resource] ?? 0;
    sums.push(entry.node.allocatable[resource] ?? 0, requestedOn(entry, resource), limits);
  }
  return sums;
}

const commonSumsOn = perEntry((entry) => addUp(entry, COMMON));
const rareSums = perEntry(() => new Map<string, number[]>());

function rareSumsOn(entry: NodeEntry, resource: string): number[] {
  const known = rareSums(entry);
  const sums = known.get(resource) ?? addUp(entry, [resource]);
  known.set(resource, sums);
  return sums;
}

/** An allocation without its usage, which changes apart from the node's entry. */
export function sumsOn(entry: NodeEntry, resource: string): Allocation {
  const place = COMMON.indexOf(resource);
  const sums = place < 0 ? rareSumsOn(entry, resource) : commonSumsOn(entry);
  const start = Math.max(0, place) * SUMS_A_RESOURCE;
  const allocatable = sums[start] as number;
  const requested = sums[start + 1] as number;
  const limits = resource === 'pods' ? undefined : sums[start + 2];
  return {
    resource,
    allocatable,
    requested,
    limits,
    usage: undefined,
    free: Math.max(0, allocatable - requested),
  };
}

const usageOn = (cluster: Cluster, { node }: NodeEntry, resource: string) =>
  cluster.get('NodeMetrics', '', node.name)?.usage[resource];

export const allocationOf = (cluster: Cluster, entry: NodeEntry, resource: string): Allocation => ({
  ...sumsOn(entry, resource),
  usage: usageOn(cluster, entry, resource),
});

/** Each resource's total, from one pass over the nodes. */
export function totalsOf(
  cluster: Cluster,
  entries: readonly NodeEntry[],
  resources: readonly string[],
): Allocation[] {
  const hasMetrics = cluster.count('NodeMetrics') > 0;
  const totals = resources.map((resource) => ({
    resource,
    mayBeMeasured: hasMetrics && (resource === 'cpu' || resource === 'memory'),
    allocatable: 0,
    requested: 0,
    limits: 0,
    free: 0,
    used: 0,
    measured: 0,
  }));
  for (const entry of entries) {
    for (const total of totals) {
      const sums = sumsOn(entry, total.resource);
      total.allocatable += sums.allocatable;
      total.requested += sums.requested;
      total.limits += sums.limits ?? 0;
      total.free += sums.free;
      const usage = total.mayBeMeasured ? usageOn(cluster, entry, total.resource) : undefined;
      total.used += usage ?? 0;
      if (usage !== undefined) total.measured++;
    }
  }
  return totals.map(({ resource, allocatable, requested, limits, free, used, measured }) => ({
    resource,
    allocatable,
    requested,
    limits: resource === 'pods' ? undefined : limits,
    free,
    usage: measured > 0 && measured === entries.length ? used : undefined,
    usageAtLeast: measured > 0 && measured < entries.length ? used : undefined,
  }));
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
