import type { Prices } from '../../cluster/nodes/prices';
import type { NodeRecord, PodRecord } from '../../cluster/records/records';
import type { ObjectRef } from '../../kube/object';
import type { Resources } from '../../kube/resources';
import type { ScenarioResult } from '../../whatif/result';
import type { NodeTemplate, Step } from '../../whatif/steps';

/** What the user asks of a plan, and allows it. Plain data. */
export interface Terms {
  surviveNode?: boolean;
  surviveZone?: boolean;
  hpaMax?: boolean;
  /** A share, below 1, of the CPU and of the memory that no pod may request. */
  free?: number;
  /** Nodes that stay as they are: names of nodes, names of pools, or label selectors. */
  keep?: readonly string[];
  allowSpot?: boolean;
  allowOtherArch?: boolean;
  deleteEmptyDirData?: boolean;
}

export const DEMANDS = ['surviveNode', 'surviveZone', 'hpaMax', 'free', 'keep'] as const;

export type Demand = (typeof DEMANDS)[number];

export interface SavingsOptions extends Terms {
  prices?: Prices;
  now?: number;
  /** Scales how many replays the search may make. It counts pods and not seconds, so that it always ends alike. */
  effort?: number;
  /** Asked often. Once it holds, the search ends with its best plan so far. */
  isStopped?(): boolean;
}

/** Why a node stays. `object` is a workload, except where the code names another kind. */
export type Stay =
  | { code: 'control-plane' | 'kept' | 'sums' | 'not-tried' }
  | { code: 'demand'; demand: Demand }
  | {
      code:
        | 'bare-pod'
        | 'empty-dir'
        | 'host-path'
        | 'local-volume'
        | 'budget'
        | 'job-fails'
        | 'anti-affinity'
        | 'host-port'
        | 'spread'
        /** The nodes that its pods may use are too few, by their rules, their volumes, or the rule against spot and other architectures. */
        | 'node-rules'
        | 'volume-zone'
        | 'platform'
        /** The sums allow it, and the replay leaves one of its pods without a node. */
        | 'devices'
        | 'no-room';
      object: ObjectRef;
    };

/** One of today's nodes, or a kind of node that could be added. */
export interface Machine {
  node: NodeRecord;
  /** How to add one. Today's nodes have none. */
  template?: NodeTemplate;
  /** Nodes that could stand in for each other, were they in one zone and of one size, have the same. */
  pool: string;
  price: number | undefined;
  /** Allocatable, less what its DaemonSets and static pods take. */
  room: Resources;
  /** Those that a drain would move. */
  pods: readonly PodRecord[];
  /** It has ResourceSlices. No price list tells which devices another type would have. */
  hasDevices?: boolean;
  /** Set if it stays whatever the other nodes do. */
  stay?: Stay;
}

/** How many there are of each machine. */
export type Fleet = readonly number[];

export interface Size {
  nodes: number;
  /** Undefined where a price is unknown. */
  hourly: number | undefined;
}

/** A scenario that has been played to its end under each of several orders. */
export interface Plan extends Size {
  steps: Step[];
  /** Under the order that a what-if takes. */
  result: ScenarioResult;
  orders: number;
  /** In the order of their drains. */
  removed: Machine[];
  added: { machine: Machine; count: number }[];
  /** What the search makes small: the price, or without prices the number of nodes. */
  cost: number;
  fleet: Fleet;
}

export const amountOf = (pod: PodRecord, resource: string): number =>
  resource === 'pods' ? 1 : (pod.demand.requests[resource] ?? 0);

export const sumOf = <Item>(items: readonly Item[], amount: (item: Item, index: number) => number): number =>
  items.reduce((sum, item, index) => sum + amount(item, index), 0);

/** The fleet with some machines more or fewer. */
export function changed(fleet: Fleet, fewer: readonly number[], more: readonly number[] = []): Fleet {
  const counts = [...fleet];
  for (const index of fewer) counts[index] = (counts[index] as number) - 1;
  for (const index of more) counts[index] = (counts[index] as number) + 1;
  return counts;
}
