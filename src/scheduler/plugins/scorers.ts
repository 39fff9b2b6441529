import { newBytes } from '../arrays';
import type { ShapePoint } from '../config/args';
import type { NodeBits } from '../node-bits';
import type { Scorer } from '../plugin';
import type { ScoreCalculation } from '../plugin-results';

export const MAX_SCORE = 100;

/** A scorer whose score for a node depends on that node alone, so that a placement redoes one score. */
export class LocalScorer implements Scorer {
  readonly local: Uint8Array;

  constructor(
    size: number,
    private readonly scoreOf: (node: number) => number,
    readonly working: (node: number) => ScoreCalculation,
  ) {
    this.local = newBytes(size);
    for (let node = 0; node < size; node++) this.local[node] = scoreOf(node);
  }

  follow({ node }: { node: number }): void {
    this.local[node] = this.scoreOf(node);
  }

  addScores(nodes: NodeBits, weight: number, totals: Int32Array): void {
    const { local } = this;
    const feasible = nodes.list();
    for (let at = 0; at < feasible.length; at++) {
      const node = feasible[at] as number;
      totals[node] = (totals[node] as number) + Math.imul(weight, local[node] as number);
    }
  }
}

/** A scorer that scales a fixed count for each node by the largest among the feasible ones. */
export class ShareOfMostScorer implements Scorer {
  readonly local: Uint8Array | undefined;
  private readonly counts: Int32Array;
  private most = 0;

  constructor(
    size: number,
    countOf: (node: number) => number,
    private readonly better: 'more' | 'fewer',
    private readonly describe: (count: number, most: number) => ScoreCalculation,
  ) {
    this.counts = new Int32Array(size).map((_, node) => countOf(node));
    if (this.counts.every((count) => count === 0))
      this.local = new Uint8Array(size).fill(better === 'more' ? 0 : MAX_SCORE);
  }

  addScores(nodes: NodeBits, weight: number, totals: Int32Array): void {
    const { counts } = this;
    const feasible = nodes.list();
    let most = 0;
    for (let at = 0; at < feasible.length; at++) {
      most = Math.max(most, counts[feasible[at] as number] as number);
    }
    this.most = most;
    const base = this.better === 'more' ? 0 : weight * MAX_SCORE;
    const step = this.better === 'more' ? weight : -weight;
    for (let at = 0; at < feasible.length; at++) {
      const node = feasible[at] as number;
      const count = counts[node] as number;
      totals[node] =
        (totals[node] as number) + base + (count === 0 ? 0 : step * (((MAX_SCORE * count) / most) | 0));
    }
  }

  working(node: number): ScoreCalculation {
    return this.describe(this.counts[node] as number, this.most);
  }
}

/** The score at a utilization, on the line through the shape's points, which score from 0 to 10. */
export function scoreOnShape(shape: readonly ShapePoint[], utilization: number): number {
  const index = shape.findIndex((point) => utilization <= point.utilization);
  const [from, to] = [shape[index - 1], shape.at(index)];
  if (!from || !to) return (to?.score ?? 0) * 10;
  const rise = (to.score - from.score) * 10 * (utilization - from.utilization);
  return from.score * 10 + Math.trunc(rise / (to.utilization - from.utilization));
}
