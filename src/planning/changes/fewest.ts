/** Whether taking back these is enough. */
export type Test<Item, Progress> = (items: readonly Item[]) => Generator<Progress, boolean, void>;

export interface Fewest<Item> {
  items: Item[];
  /** Other single items that are enough, where one is. */
  others: Item[];
}

/** So many are each tried alone before anything else, which also finds the `others`. */
const TRIED_FIRST = 16;
/** By the size of a set, from one: every such set among this many of the first items is tried. */
const TRIED_IN_FULL = [48, 12, 8];

function* setsOf<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  if (size === 0) return yield [];
  for (const [at, item] of items.entries())
    for (const rest of setsOf(items.slice(at + 1), size - 1)) yield [item, ...rest];
}

/**
 * Junker's QuickXplain: of `items`, which with `kept` are enough, some of which none can be spared. Once it needs
 * more than `most`, it spares no more.
 */
function* needed<Item, Progress>(
  kept: readonly Item[],
  items: readonly Item[],
  isEnough: Test<Item, Progress>,
  most: number,
): Generator<Progress, Item[], void> {
  if (items.length <= 1) return [...items];
  const half = Math.ceil(items.length / 2);
  const [first, second] = [items.slice(0, half), items.slice(half)];
  if (yield* isEnough([...kept, ...first])) return yield* needed(kept, first, isEnough, most);
  const late = yield* needed([...kept, ...first], second, isEnough, most);
  if (late.length > most) return [...first, ...late];
  if (yield* isEnough([...kept, ...late])) return late;
  return [...(yield* needed([...kept, ...late], first, isEnough, most - late.length)), ...late];
}

/**
 * The fewest items that are enough, the earlier preferred. Halving finds a set among thousands. It may miss a
 * smaller one, or all if one item undoes another's good, so the small sets of the first items are tried too.
 * A set of more than `most` is enough, but need not be small.
 */
export function* fewest<Item, Progress>(
  items: readonly Item[],
  isEnough: Test<Item, Progress>,
  most: number,
): Generator<Progress, Fewest<Item> | undefined, void> {
  const singles: Item[] = [];
  for (const item of items.slice(0, TRIED_FIRST)) if (yield* isEnough([item])) singles.push(item);
  if (singles.length > 0) return { items: singles.slice(0, 1), others: singles.slice(1) };
  const isAllEnough = items.length > 1 && (yield* isEnough(items));
  const halved = isAllEnough ? yield* needed([], items, isEnough, most) : undefined;
  // Halving ends on the earliest item that it can, so no set lies wholly before that one.
  const last = halved ? items.indexOf(halved.at(-1) as Item) : 0;
  for (const [at, count] of TRIED_IN_FULL.entries()) {
    if (at + 1 >= (halved?.length ?? items.length) || last >= count) break;
    for (const set of setsOf(items.slice(at === 0 ? TRIED_FIRST : 0, count), at + 1))
      if (yield* isEnough(set)) return { items: set, others: [] };
  }
  return halved && (yield* isEnough(halved)) ? { items: halved, others: [] } : undefined;
}
