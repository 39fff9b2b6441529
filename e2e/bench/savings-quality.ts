import { CATALOG } from '../../src/addons/catalog';
import { Cluster } from '../../src/cluster/cluster';
import { seededRandom } from '../../src/kube/seeded';
import { findSavings } from '../../src/planning/savings/search';
import { DEFAULT_CONFIG } from '../../src/scheduler/config/profile';
import { play } from '../../src/whatif/play';
import { asIfReal, finish } from '../../src/whatif/result';
import type { Step } from '../../src/whatif/steps';
import { report } from './support/figures';
import { plantedCluster } from './synthetic-planted';

const BEST = [4, 6, 8, 10, 12, 15, 20, 25, 30, 40];
const CLUSTERS = Number(process.env.BENCH_CLUSTERS ?? 40);
const FRESH_ORDERS = 100;

function spreadOut(seed: number, best: number): Cluster {
  const { nodes, agent, workloads } = plantedCluster(seed, best);
  const cluster = new Cluster(CATALOG);
  for (const each of nodes) cluster.apply(each);
  const steps = [[agent], workloads].map((objects): Step => ({ type: 'apply', objects }));
  const result = finish(play(cluster, DEFAULT_CONFIG, steps));
  if (result.verdict !== 'fits') throw new Error(`Cluster ${seed} does not hold its own pods.`);
  return asIfReal(result);
}

const runs = Array.from({ length: CLUSTERS }, (_, seed) => {
  const best = BEST[seed % BEST.length] as number;
  const cluster = spreadOut(seed, best);
  const { before, plan, ended } = finish(findSavings(cluster, DEFAULT_CONFIG));
  // Orders that the search has not seen tell whether its plans hold by luck.
  const failures = Array.from({ length: FRESH_ORDERS }, (_, order) => {
    const random = seededRandom(1000 + order);
    return finish(play(cluster, DEFAULT_CONFIG, plan.steps, { chance: { random, rankOf: random } })).verdict;
  }).filter((verdict) => verdict !== 'fits').length;
  console.error(
    `${before.nodes} nodes, ${best} planted, ${plan.nodes} found (${ended}), ${failures} orders fail`,
  );
  return { excess: plan.nodes / best - 1, failures };
});

const mean = (of: (run: (typeof runs)[number]) => number) =>
  runs.reduce((sum, run) => sum + of(run), 0) / runs.length;
report(
  `Nodes above the planted best, the mean of ${CLUSTERS} clusters`,
  100 * mean(({ excess }) => excess),
  '%',
  5,
);
report('Clusters where the plan is the planted best', 100 * mean(({ excess }) => Number(excess === 0)), '%');
report(
  'Replays in fresh orders that leave a pod without a node',
  100 * mean(({ failures }) => failures / FRESH_ORDERS),
  '%',
);
