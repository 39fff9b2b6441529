import { expect, it } from 'vitest';
import { clusterOf, pod, workload } from '../../testing/builders';
import { apply, budget, nodes, onNodes, played, running, scale, tally } from '../../testing/scenarios';
import { KnownMembers } from './known-members';

const db = (options) => workload('StatefulSet', 'db', { replicas: 12, cpu: '100m', ...options });

it('doubts a member again when its pod changes, and no other', () => {
  const cluster = clusterOf([db(), pod('db-4'), pod('db-5'), pod('db-old-3')]);
  const members = new KnownMembers(cluster).of(cluster.all('StatefulSet')[0], 3);
  for (const ordinal of [3, 4, 5]) members.markHealthy(ordinal);
  cluster.remove('Pod', 'default/db-old-3');
  expect(members.nextInDoubt(3)).toBe(6);
  cluster.remove('Pod', 'default/db-4');
  expect([3, 5, 40].map((from) => members.nextInDoubt(from))).toEqual([4, 6, 40]);
});

it('replaces each member that a drain evicts in turn, and still follows the steps after it', () => {
  const cluster = running(nodes(3), db(), budget('db', { maxUnavailable: 1 }));
  const drain = onNodes('drain', 'n1');
  expect(tally(played(cluster, drain))).toMatchObject({ verdict: 'fits', placed: 4, blocked: 0 });
  expect(played(cluster, drain, scale('db', 5, 'StatefulSet')).after.count('Pod')).toBe(5);
  const { after } = played(cluster, drain, apply(db({ cpu: '200m' })));
  expect(after.all('Pod').map(({ demand }) => demand.requests.cpu)).toEqual(Array(12).fill(200));
});

it.each([
  [{}, 12, 11],
  [{ partition: 5 }, 7, 11],
  [{ maxUnavailable: 5 }, 12, 7],
])('updates the members from the highest down, under %j', (rollingUpdate, count, fewestReady) => {
  const spec = { updateStrategy: { type: 'RollingUpdate', rollingUpdate } };
  const cluster = running(nodes(3), db({ spec }));
  cluster.setServerVersion('1.37.0');
  const result = played(cluster, apply(db({ spec, cpu: '200m' })));
  expect(result.removals.map(({ pod }) => pod.name)).toEqual(
    Array.from({ length: count }, (_, at) => `db-${11 - at}`),
  );
  expect(result.rollouts[0]).toMatchObject({ fewestReady });
});
