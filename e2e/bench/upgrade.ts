import { CATALOG } from '../../src/addons/catalog';
import { Cluster } from '../../src/cluster/cluster';
import { plainText } from '../../src/insights/text/sentence';
import { scenarioAnswer } from '../../src/insights/whatif/answer';
import { DEFAULT_CONFIG } from '../../src/scheduler/config/profile';
import { finish } from '../../src/whatif/result';
import type { Step } from '../../src/whatif/steps';
import { cpuStopwatch, median, report, TENTH } from './support/figures';
import { syntheticCluster } from './synthetic-cluster';

const RUNS = 3;

const objects = [...syntheticCluster({ nodes: TENTH.nodes, pods: TENTH.pods, lean: true })].filter(
  ({ kind }) => kind !== 'PodDisruptionBudget',
);
const workloads = objects.filter(({ kind }) => /^(Deployment|StatefulSet|DaemonSet)$/.test(kind));
const budgets = workloads
  .filter(({ kind }) => kind !== 'DaemonSet')
  .map(({ metadata }) => ({
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: metadata?.name, namespace: metadata?.namespace },
    spec: { maxUnavailable: 1, selector: { matchLabels: { app: metadata?.name } } },
  }));

/** The median CPU time of the whole answer, in milliseconds. */
function measure(name: string, contents: typeof objects, step: Step): number {
  const cluster = new Cluster(CATALOG);
  for (const object of contents) cluster.apply(object);
  const times = Array.from({ length: RUNS }, () => {
    const cpuSeconds = cpuStopwatch();
    const context = { cluster: cluster.fork(), config: DEFAULT_CONFIG, now: Date.now() };
    const answer = finish(scenarioAnswer(context, [step]));
    const milliseconds = 1000 * cpuSeconds();
    const evictions = answer.result.replacements[0]?.waves.flatMap(({ evicted }) => evicted).length ?? 0;
    console.error(`${plainText(answer.report.headline)} (${evictions} evictions)`);
    return milliseconds;
  });
  report(name, median(times), 'ms');
  return median(times);
}

const empty = objects.filter(({ kind }) => kind === 'Node' || kind === 'Namespace');
const plain = measure('Place 15,000 pods on 500 empty nodes', [...empty, ...budgets], {
  type: 'apply',
  objects: workloads,
  isValidated: true,
});
for (const preset of ['kubectl', 'eks']) {
  const step: Step = { type: 'replace-nodes', nodes: { selector: 'kubernetes.io/os=linux' }, preset };
  const cost = measure(
    `Replace those 500 nodes one at a time, as ${preset} does`,
    [...objects, ...budgets],
    step,
  );
  report('That, against placing the pods', cost / plain, '×', 3);
}
