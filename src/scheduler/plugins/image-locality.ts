import type { Plugin, PluginContext, Scorer } from '../plugin';
import type { ScoreCalculation } from '../plugin-results';
import { LocalScorer, MAX_SCORE } from './scorers';

const FLOOR = 23 * 1024 ** 2;
const CEILING_PER_IMAGE = 1000 * 1024 ** 2;

const withTag = (image: string) =>
  image.lastIndexOf(':') > image.lastIndexOf('/') ? image : `${image}:latest`;

/** By image name, the nodes that hold it. */
function holdersOfImages({ nodes, states }: PluginContext): Map<string, number[]> {
  return states.fact('Node', 'images', () => {
    const holders = new Map<string, number[]>();
    for (let node = 0; node < nodes.size; node++) {
      for (const image in nodes.node(node).images) {
        const known = holders.get(image);
        if (known) known.push(node);
        else holders.set(image, [node]);
      }
    }
    return holders;
  });
}

function imageScorer(images: readonly string[], ceiling: number, context: PluginContext): Scorer {
  const { nodes, states } = context;
  const bytes = new Map<number, number>();
  for (const image of images.map(withTag)) {
    const holders = holdersOfImages(context).get(image) ?? [];
    // An image on few nodes counts for less, or every replica would follow the first.
    const spread = holders.length / nodes.size;
    for (const node of holders) {
      bytes.set(node, (bytes.get(node) ?? 0) + Math.trunc((nodes.node(node).images[image] ?? 0) * spread));
    }
  }
  const working = (node: number): ScoreCalculation => ({
    type: 'images',
    bytes: bytes.get(node) ?? 0,
    floor: FLOOR,
    ceiling,
  });
  if (bytes.size === 0)
    return {
      local: states.fact('Node', 'no scores', () => new Uint8Array(nodes.size)),
      addScores: () => undefined,
      working,
    };
  const scoreOf = (node: number) => {
    const clamped = Math.min(Math.max(bytes.get(node) ?? 0, FLOOR), ceiling);
    return Math.floor((MAX_SCORE * (clamped - FLOOR)) / (ceiling - FLOOR));
  };
  const scorer = new LocalScorer(nodes.size, scoreOf, working);
  return {
    local: scorer.local,
    addScores: (feasible, weight, totals) => scorer.addScores(feasible, weight, totals),
    working,
  };
}

export const imageLocality: Plugin<'ImageLocality', 'score'> = {
  name: 'ImageLocality',
  score({ spec }, context) {
    const { imageVolumesScore, imageVolumesRaiseCeiling } = context.behaviours;
    const mounted = imageVolumesScore ? spec.volumes.flatMap(({ image }) => image?.reference ?? []) : [];
    const count = spec.containers.length + (imageVolumesRaiseCeiling ? mounted.length : 0);
    return {
      inputs: [spec.containers, ...mounted],
      build: () =>
        imageScorer(
          [...spec.containers.map(({ image }) => image), ...mounted],
          count * CEILING_PER_IMAGE,
          context,
        ),
    };
  },
};
