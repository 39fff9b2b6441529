import type { BayCell, CellColumns } from '../../../engine/types/nodes';
import type { NodeMark } from './appearance';

export interface Grid {
  columns: number;
  /** From one cell to the next, and a cell's own side, in pixels. */
  pitch: number;
  size: number;
}

/** Painted in this order. Each but the first three has a shape of its own, so that colour is never the only sign. */
export const LAYERS = [
  'hull',
  'fill',
  'full',
  'changed',
  'absent',
  'warning',
  'problem',
  'struck',
  'chosen',
] as const;

export type Layer = (typeof LAYERS)[number];

const NEARLY_FULL = 0.9;
const STEPS_A_PIXEL = 4;

/** Cells grow until they fill about half a screen. */
export function gridFor(count: number, width: number): Grid {
  const pitch = Math.max(8, Math.min(30, Math.floor(Math.sqrt((width * 420) / count))));
  return { columns: Math.max(1, Math.floor(width / pitch)), pitch, size: pitch - (pitch > 16 ? 4 : 2) };
}

export const cornerOf = ({ columns, pitch }: Grid, index: number) => ({
  x: (index % columns) * pitch + 1,
  y: Math.floor(index / columns) * pitch + 1,
});

const UNMARKED = { flags: [], change: undefined, absent: false };

export const cellsIn = ({ names, shares, marked }: CellColumns): BayCell[] =>
  names.map((name, at): BayCell => {
    const { flags, change, absent } = marked[at] ?? UNMARKED;
    return { name, flags, change, absent, shares: shares.map((column) => column[at]) };
  });

/** One SVG path for each layer, so that thousands of nodes are a handful of elements. */
export function cellShapes(
  cells: readonly BayCell[],
  grid: Grid,
  markOf: ((node: string) => NodeMark | undefined) | undefined,
): Map<Layer, string> {
  const parts = new Map<Layer, string[]>(LAYERS.map((layer) => [layer, []]));
  const { size } = grid;
  const boxes = Array.from(
    { length: STEPS_A_PIXEL * size + 1 },
    (_, steps) => `h${size}v${-steps / STEPS_A_PIXEL}h${-size}z`,
  );
  const filledTo = (share: number) => boxes[Math.ceil(share * STEPS_A_PIXEL * size)] as string;
  const slash = `l${size} ${-size}`;
  for (const [index, { name, shares, flags, change, absent }] of cells.entries()) {
    const { x, y } = cornerOf(grid, index);
    const foot = `M${x} ${y + size}`;
    const draw = (layer: Layer, path: string) => parts.get(layer)?.push(foot, path);
    const mark = markOf?.(name);
    draw(absent ? 'absent' : 'hull', filledTo(1));
    if (mark?.struck) draw(mark.tone ? 'problem' : 'struck', `m0 ${-size / 2}h${size}`);
    if (absent || mark?.struck) continue;
    const share = Math.min(
      1,
      shares.reduce((most: number, each) => Math.max(most, each ?? 0), 0),
    );
    draw(share >= NEARLY_FULL ? 'full' : 'fill', filledTo(share));
    if (mark?.tone) draw('chosen', filledTo(1));
    if (change) draw('changed', filledTo(1));
    if (flags[0]?.tone === 'problem') draw('problem', `${slash}m${-size} 0l${size} ${size}`);
    if (flags[0]?.tone === 'warning') draw('warning', slash);
  }
  return new Map([...parts].map(([layer, path]) => [layer, path.join('')]));
}
