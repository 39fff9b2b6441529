import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ref } from './api';
import { type Lab, startLab } from './lab';
import {
  autoscaler,
  customResourceDefinition,
  deployment,
  disruptionBudget,
  job,
  node,
  pod,
  statefulSet,
} from './objects';
import { waitFor } from './wait';

let lab: Lab;
beforeAll(async () => {
  lab = await startLab({ scheduler: true, controllers: true, kubelet: true, metrics: true });
  await lab.api.apply(node('node-a'));
});
afterAll(() => lab?.stop());

test('the real HPA controller scales on every type of metric from the stand-in', async () => {
  const service = { apiVersion: 'v1', kind: 'Service', name: 'front' };
  const target = { type: 'AverageValue', averageValue: '10' };
  const metrics = {
    cpu: {
      type: 'Resource',
      resource: { name: 'cpu', target: { type: 'AverageValue', averageValue: '100m' } },
    },
    pods: { type: 'Pods', pods: { metric: { name: 'sessions' }, target } },
    object: { type: 'Object', object: { describedObject: service, metric: { name: 'hits' }, target } },
    external: { type: 'External', external: { metric: { name: 'queue' }, target } },
  };
  lab.metrics.podUsage = () => ({ cpu: '200m', memory: '1Mi' });
  lab.metrics.custom.push(
    { namespace: 'default', metric: 'sessions', value: '20' },
    { namespace: 'default', metric: 'hits', object: service, value: '20' },
  );
  lab.metrics.external.push({ namespace: 'default', metric: 'queue', value: '20' });
  for (const [name, metric] of Object.entries(metrics)) {
    await lab.api.apply(deployment(name), autoscaler(name, { maxReplicas: 2, metrics: [metric] }));
  }
  for (const name of Object.keys(metrics)) {
    const scaled = await lab.api.waitFor(ref('Deployment', name), (it) => it.status.readyReplicas > 1);
    expect(scaled.spec.replicas).toBe(2);
  }
});

test('kubectl reads the statuses of the kubelet stand-in as it does those of a real one', async () => {
  const expected = {
    'pull-failure': 'ImagePullBackOff',
    'crash-loop': 'CrashLoopBackOff',
    'mount-failure': 'ContainerCreating',
    complete: 'Completed',
    unready: 'Running',
  };
  for (const [name, shown] of Object.entries(expected)) {
    await lab.api.create(pod(name, { image: `app:${name}`, podSpec: { restartPolicy: 'OnFailure' } }));
    await lab.api.waitFor(ref('Pod', name), (it) => it.status.startTime);
    expect((await lab.kubectl(['get', 'pod', name])).stdout).toMatch(new RegExp(`0/1 +${shown}`));
  }
});

test('a Job completes, and a gracefully deleted pod goes away', async () => {
  await lab.api.apply(
    job('once', { image: 'app:complete' }),
    pod('leaving', { podSpec: { nodeName: 'node-a' } }),
  );
  await lab.api.delete(ref('Pod', 'leaving'), 600);
  await waitFor(
    'the pod to go',
    async () => (await lab.api.list('Pod', { labelSelector: 'app=leaving' })).length === 0,
  );
  expect((await lab.api.waitFor(ref('Job', 'once'), (it) => it.status.completionTime)).status.succeeded).toBe(
    1,
  );
});

test('an evicted member of a StatefulSet stays until its budget has seen it go, so the budget recovers', async () => {
  const [member, budget] = [ref('Pod', 'db-0'), ref('PodDisruptionBudget', 'db')];
  await lab.api.apply(statefulSet('db', { replicas: 2 }), disruptionBudget('db', { minAvailable: 1 }));
  await lab.api.waitFor(budget, (it) => it.status.disruptionsAllowed === 1);
  lab.controllers.freeze();
  try {
    const body = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: 'db-0' } };
    await lab.api.transport.json('POST', '/api/v1/namespaces/default/pods/db-0/eviction', { body });
    await sleep(500);
    expect((await lab.api.get(member))?.metadata.deletionTimestamp).toBeDefined();
  } finally {
    lab.controllers.thaw();
  }
  const { status } = await lab.api.waitFor(budget, (it) => it.status.disruptionsAllowed === 1);
  expect(status.disruptedPods).toBeUndefined();
});

test('a custom kind can be used as soon as it is defined', async () => {
  const crate = {
    apiVersion: 'cargo.example/v1',
    kind: 'Crate',
    metadata: { name: 'one' },
    spec: { tons: 3 },
  };
  await lab.api.apply(customResourceDefinition('cargo.example/v1', 'Crate'), crate);
  expect(await lab.api.list('Crate')).toMatchObject([crate]);
});
