import { newIntegers } from './arrays';
import { type BestNodeOfClass, bestNodeByClass } from './best-node-by-class';
import type { NodeBits } from './node-bits';
import type { PluginScore } from './outcome';
import type { ClassScorer, PluginContext } from './plugin';
import type { WeightedScorer } from './pod-plugins';

type WeightedClassScorer = WeightedScorer & { scorer: ClassScorer };

/** The weighted sum of the scores that depend on a node alone. A placement changes one of its entries. */
class LocalSum {
  readonly sums: Int32Array;

  constructor(
    private readonly parts: readonly { scores: Uint8Array; weight: number }[],
    size: number,
  ) {
    const sums = newIntegers(size);
    for (const { scores, weight } of parts) {
      for (let node = 0; node < size; node++)
        sums[node] = (sums[node] as number) + weight * (scores[node] as number);
    }
    this.sums = sums;
  }

  follow({ node }: { node: number }): void {
    let sum = 0;
    for (let at = 0; at < this.parts.length; at++) {
      const { scores, weight } = this.parts[at] as (typeof this.parts)[number];
      sum += Math.imul(weight, scores[node] as number);
    }
    this.sums[node] = sum;
  }
}

/** Among the nodes with the highest total, the first by name, or any if given `random`. `space` is for working in. */
export function pickBest(
  scorers: readonly WeightedScorer[],
  feasible: NodeBits,
  space: Int32Array,
  context: PluginContext,
  random?: () => number,
): BestNodeOfClass {
  const parts: { scores: Uint8Array; weight: number }[] = [];
  const inputs: unknown[] = [];
  const others: WeightedScorer[] = [];
  let byClass: WeightedClassScorer | undefined;
  for (const each of scorers) {
    const { scorer, weight } = each;
    if (scorer.local) {
      parts.push({ scores: scorer.local, weight });
      inputs.push(scorer.local, weight);
    } else if (!byClass && 'classOf' in scorer) byClass = each as WeightedClassScorer;
    else others.push(each);
  }
  const { sums } = context.states.get('local sum', {
    inputs,
    build: () => new LocalSum(parts, space.length),
  });
  const totals = others.length > 0 ? space : sums;
  if (others.length > 0) space.set(sums);
  for (const { scorer, weight } of others) scorer.addScores(feasible, weight, space);

  const ranking = bestNodeByClass(context);
  const bestNodes = ranking.among(feasible, totals, totals === sums, byClass?.scorer);
  const winners = byClass ? highestWith(byClass, bestNodes, feasible, totals) : bestNodes;
  const first = winners.reduce((a, b) => ({ node: Math.min(a.node, b.node), ties: a.ties + b.ties + 1 }));
  const skipped = random ? Math.floor(random() * (first.ties + 1)) : 0;
  return skipped > 0 ? { node: ranking.tiedNode(skipped, winners), ties: first.ties } : first;
}

/** The best nodes of the classes that have the highest total, once the scorer's own score is added. */
function highestWith(
  { scorer, weight }: WeightedClassScorer,
  bestNodes: readonly BestNodeOfClass[],
  feasible: NodeBits,
  totals: Int32Array,
): BestNodeOfClass[] {
  const scores = scorer.scoresOf(
    bestNodes.map(({ node }) => node),
    feasible,
  );
  const sums = bestNodes.map(({ node }, at) => (totals[node] as number) + weight * (scores[at] as number));
  const best = sums.reduce((a, b) => Math.max(a, b));
  return bestNodes.filter((_, at) => sums[at] === best);
}

/** Each plugin's own score for a node, and their weighted sum. */
export function explainScores(
  scorers: readonly WeightedScorer[],
  feasible: NodeBits,
  size: number,
): { totalAt(node: number): number; scoresAt(node: number): PluginScore[] } {
  const columns = scorers.map((scorer) => ({ ...scorer, scores: new Int32Array(size) }));
  for (const { scorer, scores } of columns) scorer.addScores(feasible, 1, scores);
  const totalAt = (node: number) =>
    columns.reduce((sum, { weight, scores }) => sum + weight * (scores[node] as number), 0);
  const scoresAt = (node: number) =>
    columns.map(({ plugin, weight, scorer, scores }) => ({
      plugin,
      weight,
      normalized: scores[node] as number,
      working: scorer.working(node),
    }));
  return { totalAt, scoresAt };
}
