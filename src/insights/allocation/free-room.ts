import type { NodeEntry } from '../../cluster/node-entry';
import { perEntry } from '../../cluster/per-entry';
import type { PodRecord } from '../../cluster/records';
import { sumsOn } from './allocation';
import { barringTaints, isClosed, unreadiness } from './node-state';

/** Who can have a node's free room: any pod, only those that tolerate its taints, or none. */
export type Access = 'open' | 'tainted' | 'closed';

export interface FreeRoom extends Record<Access, number> {
  /** Requested, but by pods of negative priority, which any ordinary pod may evict. */
  placeholders: number;
  /** The most that one open node has: no larger pod fits, whatever the total. */
  largest?: { node: string; amount: number };
}

export const accessTo = perEntry(({ node }): Access => {
  if (isClosed(node) || unreadiness(node)) return 'closed';
  return barringTaints(node).length > 0 ? 'tainted' : 'open';
});

const isPlaceholder = (pod: PodRecord): boolean => pod.spec.priority < 0;

export const placeholdersOn = ({ pods, lowestPriority }: NodeEntry): PodRecord[] =>
  lowestPriority < 0 ? pods.filter(isPlaceholder) : [];

export const requestedBy = (pods: readonly PodRecord[], resource: string): number =>
  resource === 'pods'
    ? pods.length
    : pods.reduce((sum, pod) => sum + (pod.demand.requests[resource] ?? 0), 0);

/** For each resource, splits what is not requested by who can have it. */
export function freeRooms(entries: readonly NodeEntry[], resources: readonly string[]): FreeRoom[] {
  const rooms = resources.map((): FreeRoom => ({ open: 0, tainted: 0, closed: 0, placeholders: 0 }));
  for (const entry of entries) {
    const access = accessTo(entry);
    const placeholders = placeholdersOn(entry);
    for (let at = 0; at < resources.length; at++) {
      const resource = resources[at] as string;
      const room = rooms[at] as FreeRoom;
      const amount = sumsOn(entry, resource).free;
      room[access] += amount;
      if (placeholders.length > 0) room.placeholders += requestedBy(placeholders, resource);
      if (access === 'open' && amount > (room.largest?.amount ?? 0))
        room.largest = { node: entry.node.name, amount };
    }
  }
  return rooms;
}
