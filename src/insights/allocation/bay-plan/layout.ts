import type { NodeEntry } from '../../../cluster/node-entry';
import { perEntry } from '../../../cluster/per-entry';
import { compareText, groupBy, naturalKey } from '../../../kube/table';
import { requestedShare } from '../allocation';
import { groupingFor } from '../groupings';
import { nodeMatcher } from '../node-filter';
import { isVirtual } from '../virtual-nodes';
import type { Berth } from './comparison';
import type { BayOptions, BayOrder } from './model';

export interface Bay {
  title: string;
  virtual: boolean;
  berths: Berth[];
}

const naturally = (a: string, b: string) => compareText(naturalKey(a), naturalKey(b));
const nameKeyOf = perEntry(({ node }) => naturalKey(node.name));

const fullness = (entry: NodeEntry, resources: readonly string[]) =>
  Math.min(
    Number.MAX_VALUE,
    resources.reduce((most, resource) => Math.max(most, requestedShare(entry, resource)), 0),
  );

/** The lowest comes first. */
const RANKS: Record<BayOrder, (entry: NodeEntry, resources: readonly string[]) => number> = {
  name: () => 0,
  fullest: (entry, resources) => -fullness(entry, resources),
  emptiest: fullness,
  largest: ({ node }, [resource = '']) => -(node.allocatable[resource] ?? 0),
};

function ordered(berths: readonly Berth[], options: BayOptions, resources: readonly string[]): Berth[] {
  const leaders = new Map(options.first?.map((name, place) => [name, place]));
  const rankOf = RANKS[options.order ?? 'name'];
  return berths
    .map((berth) => ({
      berth,
      key: nameKeyOf(berth.entry),
      place: leaders.size && (leaders.get(berth.entry.node.name) ?? leaders.size),
      rank: rankOf(berth.entry, resources),
    }))
    .sort((a, b) => a.place - b.place || a.rank - b.rank || compareText(a.key, b.key))
    .map(({ berth }) => berth);
}

/** Filters, orders and groups the nodes. Those without the label come after the rest, and virtual ones last. */
export function baysOf(all: readonly Berth[], options: BayOptions, resources: readonly string[]): Bay[] {
  const grouping = groupingFor(
    options.groupBy,
    all.map(({ entry }) => entry),
  );
  const passes = nodeMatcher(options.filter ?? {});
  const only = options.only && new Set(options.only);
  const shown = all.filter(
    ({ entry, change }) =>
      passes(entry) && (only?.has(entry.node.name) ?? true) && (change || !options.changedOnly),
  );
  const byKind = groupBy(ordered(shown, options, resources), ({ entry }) => isVirtual(entry));
  const byValue = groupBy(byKind.get(false) ?? [], ({ entry }) => grouping.of(entry.node.labels));
  const values = [...byValue.keys()].filter((value) => value !== undefined).sort(naturally);
  return [
    ...values.map((value) => ({ title: value, virtual: false, berths: byValue.get(value) ?? [] })),
    {
      title: !grouping.id && only ? '' : grouping.rest,
      virtual: false,
      berths: byValue.get(undefined) ?? [],
    },
    { title: 'Virtual nodes', virtual: true, berths: byKind.get(true) ?? [] },
  ].filter(({ berths }) => berths.length > 0);
}
