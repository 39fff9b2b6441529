import { expect, it } from 'vitest';
import { DEFAULT_CONFIG } from '../scheduler/config/profile';
import { workload } from '../testing/builders';
import { apply, budget, deployment, nodes, onNodes, running, scale } from '../testing/scenarios';
import { play } from '../whatif/play';
import { progressOf } from './scenario-progress';

const web = deployment('web', { replicas: 120, cpu: '10m' });
const db = (options) => workload('StatefulSet', 'db', { replicas: 60, cpu: '10m', ...options });

it.each([
  ['a scale-up', [web], scale('web', 180)],
  ['a drain of one pod at a time', [web, budget('web', { maxUnavailable: 1 })], onNodes('drain', 'n1')],
  ['a new StatefulSet', [], apply(db())],
  ['a StatefulSet that grows in order', [db()], scale('db', 120, 'StatefulSet')],
  ['the rollout of a StatefulSet', [db()], apply(db({ cpu: '20m' }))],
  [
    'the rollout of a Deployment',
    [deployment('api', { replicas: 60, cpu: '10m' })],
    apply(deployment('api', { replicas: 60, cpu: '20m' })),
  ],
])('counts the pods of %s', (_, objects, step) => {
  const seen = [...play(running(nodes(2), objects), DEFAULT_CONFIG, [step])].map((each) =>
    progressOf('', each),
  );
  expect(seen).toContainEqual({ label: '', done: 0.5, total: 1, amount: '30 of 60 pods' });
  const shares = seen.map(({ done }) => done);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
});
