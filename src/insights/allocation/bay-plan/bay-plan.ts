import type { Cluster } from '../../../cluster/cluster';
import { emptyEntry, type NodeEntry } from '../../../cluster/node-entry';
import { perRecord } from '../../../cluster/per-record';
import { isTerminating } from '../../../cluster/pod-state';
import { workloadFinder, workloadOf } from '../../../cluster/relations';
import type { Demand } from '../../../kube/pod-demand';
import { compareText } from '../../../kube/table';
import { allocationOf, podsKnown, sumsOn, totalsOf } from '../allocation';
import { accessTo } from '../free-room';
import { flagsOf } from '../node-state';
import { machinesOf } from '../virtual-nodes';
import { type Berth, berthsOf, type Comparison, originsOf, type Stowed, stowedOn } from './comparison';
import { type Bay, baysOf } from './layout';
import type { BayGroup, BayLine, BayNode, BayPlan, BayPod, BayView, CellColumns } from './model';

const DEFAULT_RESOURCES = ['cpu', 'memory'];
const DEFAULT_MOST_BARS = 200;
/** More headings than this would hide the cells between them. */
const MOST_CELL_GROUPS = 40;
/** A node far over its allocatable runs off the edge, rather than shrinking every other bar. */
const WIDEST_OVERFLOW = 1.5;

interface Drawing {
  cluster: Cluster;
  comparison: Comparison | undefined;
  resources: readonly string[];
  view: BayView;
}

const nodeOf = ({ entry, absent, change }: Berth): BayNode => ({
  name: entry.node.name,
  flags: absent ? [] : flagsOf(entry),
  change,
  absent,
});

function groupOf({ cluster, resources }: Drawing, { title, virtual, berths }: Bay): BayGroup {
  const entries = berths.filter(({ absent }) => !absent).map(({ entry }) => entry);
  const totals = virtual ? [] : totalsOf(cluster, entries, resources);
  return { type: 'group', title, count: entries.length, totals };
}

function cellsOf({ resources }: Drawing, berths: readonly Berth[]): CellColumns {
  const shareOf = ({ entry, absent }: Berth, resource: string) => {
    const { allocatable, requested } = sumsOn(entry, resource);
    return absent || allocatable + requested === 0 ? undefined : requested / allocatable;
  };
  const marked: CellColumns['marked'] = {};
  berths.forEach((berth, at) => {
    if (berth.change || flagsOf(berth.entry).length > 0) marked[at] = nodeOf(berth);
  });
  return {
    names: berths.map(({ entry }) => entry.node.name),
    shares: resources.map((resource) => berths.map((berth) => shareOf(berth, resource))),
    marked,
  };
}

function fewerBays(bays: Bay[]): Bay[] {
  const rest = bays.slice(MOST_CELL_GROUPS).filter(({ virtual }) => !virtual);
  if (rest.length < 2) return bays;
  const merged = { title: 'All other groups', virtual: false, berths: rest.flatMap(({ berths }) => berths) };
  return [...bays.slice(0, MOST_CELL_GROUPS), merged, ...bays.slice(MOST_CELL_GROUPS + rest.length)];
}

/** What stays comes first, and what the nodes all have in common before that. */
const stowageRank = ({ gone, change, workload }: BayPod) =>
  gone ? 3 : change ? 2 : workload.kind === 'DaemonSet' ? 0 : 1;

const compareStowage = (a: BayPod, b: BayPod) =>
  stowageRank(a) - stowageRank(b) ||
  compareText(a.namespace, b.namespace) ||
  compareText(a.workload.name, b.workload.name) ||
  compareText(a.name, b.name);

function podDrawer({ cluster, comparison, resources, view }: Drawing): (stowed: Stowed) => BayPod {
  const byWorkload = view.colourBy === 'workload';
  const origins = originsOf(comparison);
  const states = comparison ? [comparison.before, comparison.after] : [cluster];
  const namespaces = new Set(states.flatMap((state) => state.podNamespaces().sort()));
  const ranks = new Map([...namespaces].map((namespace, rank) => [namespace, rank]));
  // On a single node, hashed colours would often collide.
  const lone = view.only?.length === 1 ? cluster.podsOn(view.only[0] ?? '') : [];
  const workloads = [...new Set(lone.map((pod) => workloadOf(cluster, pod).name))].sort(compareText);
  const workloadRanks = new Map(workloads.map((name, rank) => [name, rank]));
  // What replicas share is worked out, and sent to the page, once.
  const amountsOf = perRecord(({ requests, limits }: Demand) => ({
    requests: resources.map((resource) => (resource === 'pods' ? 1 : (requests[resource] ?? 0))),
    limits: resources.map((resource) => limits[resource] ?? 0),
  }));
  const workloadIn = perRecord(workloadFinder);
  return ({ pod, change, gone }) => {
    const workload = workloadIn(gone && comparison ? comparison.before : cluster)(pod);
    const { requests, limits } = amountsOf(pod.demand);
    const from = change === 'simulated' ? origins.get(pod.key) : undefined;
    const isMoved = from !== undefined && from !== pod.nodeName;
    return {
      namespace: pod.namespace,
      name: pod.name,
      workload,
      colour: byWorkload ? workload.name : pod.namespace,
      rank: byWorkload ? workloadRanks.get(workload.name) : ranks.get(pod.namespace),
      requests,
      limits,
      change: isMoved ? 'moved' : change,
      from: isMoved ? from : undefined,
      gone,
      terminating: isTerminating(pod),
    };
  };
}

/** The lines in view: each bay's heading, which has no berth, and then its nodes. */
function windowOf(bays: readonly Bay[], { offset, limit }: BayView): { bay: Bay; berth?: Berth }[] {
  let start = -offset;
  return bays.flatMap((bay) => {
    const [from, to] = [Math.max(0, -start), Math.max(0, limit - start)];
    start += 1 + bay.berths.length;
    return [undefined, ...bay.berths].slice(from, to).map((berth) => ({ bay, berth }));
  });
}

function linesOf(drawing: Drawing, bays: readonly Bay[]): BayLine[] {
  const { cluster, comparison, resources, view } = drawing;
  const drawPod = podDrawer(drawing);
  return windowOf(bays, view).map(({ bay, berth }) => {
    if (!berth) return groupOf(drawing, bay);
    const entry = berth.absent ? emptyEntry(berth.entry.node) : berth.entry;
    // Usage was measured before the change, and says nothing about the pods that are there after it.
    const isMeasured = !berth.absent && (!berth.change || cluster === comparison?.before);
    return {
      type: 'node',
      ...nodeOf(berth),
      virtual: bay.virtual,
      closed: !berth.absent && accessTo(entry) === 'closed',
      allocations: resources
        .map((resource) => allocationOf(cluster, entry, resource))
        .map((allocation) => (isMeasured ? allocation : { ...allocation, usage: undefined })),
      pods: stowedOn(cluster, berth, comparison).map(drawPod).sort(compareStowage),
    };
  });
}

function scaleOf(machines: readonly NodeEntry[], resource: string): number {
  let [largest, mostRequested] = [0, 0];
  for (const entry of machines) {
    const { allocatable, requested } = sumsOn(entry, resource);
    largest = Math.max(largest, allocatable);
    mostRequested = Math.max(mostRequested, requested);
  }
  return largest === 0
    ? mostRequested
    : Math.max(largest, Math.min(mostRequested, WIDEST_OVERFLOW * largest));
}

const lastLayouts = new WeakMap<Cluster, { key: string; bays: Bay[] }>();

/** Scrolling asks for one window after another of the same layout. */
function layoutOf({ cluster, comparison, resources, view }: Drawing): Bay[] {
  const lone =
    !comparison && view.only?.length === 1 && view.groupBy !== undefined && cluster.entry(view.only[0] ?? '');
  if (lone) return baysOf([{ entry: lone, absent: false }], view, resources);
  if (comparison || view.only) return baysOf(berthsOf(cluster, comparison), view, resources);
  const key = JSON.stringify([
    cluster.revision,
    view.filter,
    view.groupBy,
    view.order,
    view.first,
    view.changedOnly,
    resources,
  ]);
  const last = lastLayouts.get(cluster);
  const bays = last?.key === key ? last.bays : baysOf(berthsOf(cluster, undefined), view, resources);
  lastLayouts.set(cluster, { key, bays });
  return bays;
}

/**
 * The bay plan of a cluster. Only the pods of the lines in view are looked at.
 * With a comparison, `cluster` must be its `before` or its `after`.
 */
export function bayPlan(cluster: Cluster, view: BayView, comparison?: Comparison): BayPlan {
  const resources = view.resources ?? DEFAULT_RESOURCES;
  const drawing = { cluster, comparison, resources, view };
  const bays = layoutOf(drawing);
  const shown = ([] as Berth[]).concat(...bays.map(({ berths }) => berths));
  const picture = { resources, known: podsKnown(cluster), nodeCount: shown.length };
  if (shown.length > (view.mostBars ?? DEFAULT_MOST_BARS)) {
    const groups = fewerBays(bays).map((bay) => ({
      ...groupOf(drawing, bay),
      cells: cellsOf(drawing, bay.berths),
    }));
    return { type: 'cells', ...picture, groups };
  }
  const machines = machinesOf(shown.map(({ entry }) => entry));
  return {
    type: 'bars',
    ...picture,
    scales: resources.map((resource) => scaleOf(machines, resource)),
    longestName: shown.reduce((most, { entry }) => Math.max(most, entry.node.name.length), 0),
    total: shown.length + bays.length,
    offset: view.offset,
    lines: linesOf(drawing, bays),
  };
}
