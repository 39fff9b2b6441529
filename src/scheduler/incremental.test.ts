import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadRecordings, RECORDED } from '../../e2e/parity/scheduler/recordings';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kube/selector';
import { clusterOf, node, pod } from '../testing/builders';
import { budget } from '../testing/node-autoscalers';
import { spreadOver } from '../testing/pending';
import { DEFAULT_CONFIG, DEFAULT_PROFILE } from './config/profile';
import { readSchedulerConfig } from './config/read';
import { Scheduler } from './scheduler';

const worlds = loadRecordings(RECORDED);

function everything({ outcome, rejections, nodes, scoresOf }) {
  return { outcome, rejections, nodes, scores: nodes.map(({ node }) => scoresOf(node)) };
}

const action = fc.record({
  type: fc.constantFrom('place', 'place', 'place', 'force', 'force', 'remove', 'terminate', 'cordon'),
  pod: fc.nat(),
  node: fc.nat(),
});

test('after any run of placements and removals, the kept state answers as one built afresh', () => {
  const property = fc.property(
    fc.nat(worlds.length - 1),
    fc.uniqueArray(fc.nat(59), { minLength: 3, maxLength: 6 }),
    fc.array(action, { minLength: 10, maxLength: 40 }),
    (index, chosen, actions) => {
      const { objects, version, config } = worlds[index];
      const cluster = clusterOf(objects);
      cluster.setServerVersion(version);
      const scheduler = new Scheduler(cluster, readSchedulerConfig(config));
      const probes = cluster.all('Pod').filter(({ name }) => name.startsWith('probe'));
      const shapes = chosen.map((at) => ({
        ...probes[at],
        spec: { ...probes[at].spec, schedulingGates: [] },
      }));

      for (const [step, { type, pod, node }] of actions.entries()) {
        const shape = shapes[pod % shapes.length];
        const replica = { ...shape, name: `new-${step}`, key: `${shape.namespace}/new-${step}` };
        const entry = cluster.entries[node % cluster.entries.length];
        const resident = entry.pods.at(-1 - (pod % 2));
        const outcome = scheduler.schedule(replica);
        if (type === 'place' && outcome.type === 'scheduled') scheduler.bind(replica, outcome.node);
        if (type === 'force') scheduler.bind(replica, entry.node.name);
        if (type === 'remove' && resident) cluster.remove('Pod', resident.key);
        if (type === 'terminate' && resident) cluster.put({ ...resident, deletedAt: 1 });
        if (type === 'cordon' && step % 4 === 0) cluster.put({ ...entry.node, unschedulable: true });
      }

      for (const shape of shapes) {
        const kept = everything(scheduler.explain(shape));
        const rebuilt = cluster.fork();
        // With new entries, it takes over no column.
        for (const each of cluster.all('Node')) rebuilt.put(each);
        expect(kept).toEqual(everything(new Scheduler(rebuilt, scheduler.config).explain(shape)));
      }
    },
  );
  fc.assert(property, { seed: 20, numRuns: 120 });
}, 120_000);

test('a state that has missed more changes than are remembered is built again', () => {
  const cluster = clusterOf(node('a', { cpu: '1' }), node('b', { cpu: '1' }));
  const scheduler = new Scheduler(cluster, DEFAULT_CONFIG);
  const waiting = cluster.read(pod('waiting', { cpu: '1' }));
  expect(scheduler.schedule(waiting).node).toBe('a');

  cluster.apply(pod('hog', { on: 'a', cpu: '1' }));
  for (let round = 0; round < 3000; round++) {
    cluster.apply(pod('passing', { on: 'b', labels: { round: `${round}` } }));
  }
  expect(scheduler.schedule(waiting)).toMatchObject({ node: 'b', feasible: 1 });
});

test("a new scheduler takes over nothing from another's placements, or from nodes that have moved up", () => {
  const cluster = clusterOf(node('a', { cpu: '1' }), node('b', { cpu: '2' }), node('c', { cpu: '1' }));
  const large = cluster.read(pod('large', { cpu: '2' }));
  const other = new Scheduler(cluster.fork(), DEFAULT_CONFIG);
  other.bind(large, other.schedule(large).node);
  expect(other.schedule(cluster.read(pod('second', { cpu: '2' }))).type).toBe('unschedulable');
  expect(new Scheduler(cluster.fork(), DEFAULT_CONFIG).schedule(large).node).toBe('b');

  cluster.remove('Node', 'a');
  expect(new Scheduler(cluster, DEFAULT_CONFIG).schedule(large).node).toBe('b');
});

test('as pods and budgets change, kept trials choose the victims that fresh ones do', () => {
  const apps = ['a', 'b', 'c', 'd'];
  const change = fc.record({
    type: fc.constantFrom('preempt', 'preempt', 'allow', 'allow', 'reselect', 'unbudget', 'nominate'),
    app: fc.constantFrom(...apps),
    count: fc.nat(3),
  });
  let evictions = 0;
  const property = fc.property(fc.array(change, { minLength: 10, maxLength: 25 }), (changes) => {
    const residents = Array.from({ length: 20 }, (_, at) =>
      pod(`old-${at}`, {
        on: `n${at % 5}`,
        cpu: '1',
        priority: at % 3,
        labels: { app: apps[(at >> 1) % 4] },
      }),
    );
    const nodes = Array.from({ length: 5 }, (_, at) => node(`n${at}`));
    const cluster = clusterOf(nodes, residents, ...apps.map((app) => budget(app, app, 1)));
    const scheduler = new Scheduler(cluster, DEFAULT_CONFIG);
    for (const [step, { type, app, count }] of changes.entries()) {
      const stored = cluster.get('PodDisruptionBudget', 'default', app);
      if (type === 'allow' && stored) cluster.put({ ...stored, status: { disruptionsAllowed: count } });
      if (type === 'reselect') cluster.apply(budget(app, apps[count], 0));
      if (type === 'unbudget') cluster.remove('PodDisruptionBudget', `default/${app}`);
      if (type === 'nominate')
        cluster.apply(pod('nominee', { cpu: '1', priority: 9, status: { nominatedNodeName: `n${count}` } }));

      const urgent = cluster.read(pod(`new-${step}`, { cpu: '2', priority: step % 7 ? 5 : 2 }));
      const outcome = scheduler.schedule(urgent);
      expect(outcome).toEqual(new Scheduler(cluster.fork(), DEFAULT_CONFIG).schedule(urgent));
      if (type !== 'preempt' || outcome.preemption?.verdict !== 'evicts') continue;
      for (const { key } of outcome.preemption.victims) cluster.remove('Pod', key);
      scheduler.bind(urgent, outcome.preemption.node);
      evictions++;
    }
  });
  fc.assert(property, { seed: 22, numRuns: 60 });
  expect(evictions).toBeGreaterThan(100);
});

test('chance chooses among exactly the nodes with the top total, in their order, across zones', () => {
  const cluster = clusterOf(Array.from({ length: 9 }, (_, at) => node(`n${at}`, { zone: `z${at % 3}` })));
  const soft = { whenUnsatisfiable: 'ScheduleAnyway', labelSelector: { matchLabels: { app: 'web' } } };
  const spec = { cpu: '1', labels: { app: 'web' }, topologySpreadConstraints: spreadOver(ZONE_LABEL, soft) };
  let share = 0;
  const scheduler = new Scheduler(cluster, DEFAULT_CONFIG, () => share);
  const counts = Array.from({ length: 9 }, (_, replica) => {
    const next = cluster.read(pod(`web-${replica}`, spec));
    const { nodes } = scheduler.explain(next);
    const top = Math.max(...nodes.map(({ total }) => total));
    const tied = nodes.filter(({ total }) => total === top).map(({ node }) => node);
    const chosen = tied.map((_, at) => {
      share = (at + 0.5) / tied.length;
      return scheduler.schedule(next).node;
    });
    expect(chosen).toEqual(tied);
    scheduler.bind(next, chosen.at(-1));
    return tied.length;
  });
  expect(counts).toEqual([9, 6, 3, 6, 4, 2, 3, 2, 1]);
});

test('the next replica heeds a Service, a resident with anti-affinity, and a profile that came since the last', () => {
  const labels = { app: 'web' };
  const cluster = clusterOf(
    node('a', { cpu: '8' }),
    node('b', { cpu: '2' }),
    pod('old', { on: 'a', labels }),
  );
  const scheduler = new Scheduler(cluster, DEFAULT_CONFIG);
  const replica = cluster.read(pod('web', { cpu: '100m', labels }));
  expect(scheduler.schedule(replica).node).toBe('a');

  cluster.apply({
    kind: 'Service',
    metadata: { name: 'web', namespace: 'default' },
    spec: { selector: labels },
  });
  expect(scheduler.schedule(replica).node).toBe('b');

  const term = { topologyKey: HOSTNAME_LABEL, labelSelector: { matchLabels: labels } };
  const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } };
  cluster.apply(pod('loner', { on: 'b', affinity }));
  expect(scheduler.schedule(replica)).toMatchObject({ node: 'a', feasible: 1 });

  scheduler.config = { ...DEFAULT_CONFIG, profiles: [{ ...DEFAULT_PROFILE, filters: [] }] };
  expect(scheduler.schedule(replica).feasible).toBe(2);
});
