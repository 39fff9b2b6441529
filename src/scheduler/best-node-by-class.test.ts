import { expect, test } from 'vitest';
import { seededRandom } from '../kube/seeded';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kube/selector';
import { clusterOf, node, pod, workload } from '../testing/builders';
import { spreadOver } from '../testing/pending';
import { DEFAULT_CONFIG } from './config/profile';
import { Scheduler } from './scheduler';

const labelSelector = { matchLabels: { app: 'web' } };
const apart = { topologyKey: HOSTNAME_LABEL, labelSelector };
const ratherApart = {
  preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 5, podAffinityTerm: apart }],
};

test.each([
  ['that fit everywhere', { cpu: '100m' }],
  ['that fill nodes', { cpu: '1500m' }],
  ['that must spread over zones', { topologySpreadConstraints: spreadOver(ZONE_LABEL, { labelSelector }) }],
  ['that rather avoid each other', { affinity: { podAntiAffinity: ratherApart } }],
  [
    'that avoid each other',
    { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [apart] } } },
  ],
])('among several blocks of nodes, replicas %s go to the nodes with the top total', (_, spec) => {
  const nodes = Array.from({ length: 600 }, (_, at) =>
    node(`n${at}`, { cpu: at % 41 === 0 ? '2500m' : '2', zone: `z${at % 3}` }),
  );
  const owner = workload('ReplicaSet', 'web');
  const cluster = clusterOf(nodes, owner);
  const random = seededRandom(7);
  let share = 0;
  const scheduler = new Scheduler(cluster, DEFAULT_CONFIG, () => share);
  for (let at = 0; at < 40; at++) {
    const replica = cluster.read(pod(`web-${at}`, { owner, labels: { app: 'web' }, ...spec }));
    share = random();
    const outcome = scheduler.schedule(replica);
    const scored = new Scheduler(cluster.fork(), DEFAULT_CONFIG)
      .explain(replica)
      .nodes.filter(({ total }) => total);
    const top = Math.max(...scored.map(({ total }) => total));
    const tied = scored.filter(({ total }) => total === top);
    expect(outcome).toMatchObject({
      node: tied[Math.floor(share * tied.length)].node,
      ties: tied.length - 1,
      feasible: scored.length,
    });
    scheduler.bind(replica, outcome.node);
    if (at % 4 === 3) cluster.remove('Pod', `default/web-${at - 3}`);
    if (at % 5 === 4) cluster.apply(pod(`other-${at}`, { on: `n${at * 15}`, cpu: '2' }));
  }
});
