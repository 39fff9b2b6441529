import { CATALOG } from '../../src/addons/catalog';
import { Cluster } from '../../src/cluster/cluster';
import { scenarioAnswer } from '../../src/insights/whatif/answer';
import { findSavings } from '../../src/planning/savings/search';
import { DEFAULT_CONFIG } from '../../src/scheduler/config/profile';
import { finish } from '../../src/whatif/result';
import { cpuStopwatch, LARGEST, median, report, TENTH } from './support/figures';
import { syntheticCluster } from './synthetic-cluster';

function heldMegabytes(): number {
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

function drainOfAThird(cluster: Cluster): number {
  const names = cluster.entries.flatMap(({ node }, index) =>
    Math.floor(index / 3) % 3 === 0 ? node.name : [],
  );
  const cpuSeconds = cpuStopwatch();
  finish(
    scenarioAnswer({ cluster: cluster.fork(), config: DEFAULT_CONFIG, now: Date.now() }, [
      { type: 'drain', nodes: { names } },
    ]),
  );
  return cpuSeconds();
}

for (const nodes of [Math.ceil(TENTH.nodes / 10), TENTH.nodes, LARGEST.nodes]) {
  const cluster = new Cluster(CATALOG);
  // The usual seed gives a small cluster a workload whose anti-affinity holds every node.
  const seed = nodes < TENTH.nodes ? 4 : undefined;
  for (const object of syntheticCluster({ nodes, pods: nodes * 30, lean: true, seed })) cluster.apply(object);
  const name = `${nodes.toLocaleString('en')} nodes`;
  const whatIf = nodes === TENTH.nodes ? median([0, 1, 2].map(() => drainOfAThird(cluster))) : undefined;

  const [held, cpuSeconds] = [heldMegabytes(), cpuStopwatch()];
  const search = findSavings(cluster.fork(), DEFAULT_CONFIG);
  let next = search.next();
  while (!next.done && !next.value.best) next = search.next();
  if (next.done) throw new Error(`No plan was found for ${name}.`);
  const first = cpuSeconds();
  report(`${name}: the first plan, of ${next.value.best?.nodes.toLocaleString('en')}`, first, 's');
  if (whatIf) report(`${name}: the same, over a what-if that drains a third`, first / whatIf, '×', 5);

  const { plan, floor } = finish(search);
  const seconds = cpuSeconds();
  report(
    `${name}: the last plan, of ${plan.nodes.toLocaleString('en')}, over a floor of ${floor.nodes.toLocaleString('en')}`,
    seconds,
    's',
  );
  report(`${name}: memory that the answer holds`, heldMegabytes() - held, 'MB');
  report(`${name}: the process's peak, with the cluster`, process.resourceUsage().maxRSS / 1e3, 'MB');
}
