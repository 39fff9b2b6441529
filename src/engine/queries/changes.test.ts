import { expect, test } from 'vitest';
import { plainText } from '../../insights/text/sentence';
import { node, object, pod, workload } from '../../testing/builders';
import { engineWith } from '../../testing/files';

const list = (items, header) => ({
  apiVersion: 'v1',
  kind: 'List',
  ...(header && { bayplan: { format: 1, takenAt: '2025-03-03T09:00:00Z', ...header } }),
  items: items.flat(),
});

/** A Deployment with a pod on each of `places`, where undefined is one that waits. */
function app(name, places, { suffix = 'a', metadata, ...template } = {}) {
  const options = { replicas: places.length, labels: { app: name }, cpu: '1', ...template };
  const deployment = workload('Deployment', name, { ...options, metadata });
  const set = workload('ReplicaSet', `${name}-${suffix}`, { ...options, owner: deployment });
  const { replicas: _, ...spec } = options;
  const pods = places.map((on, at) => pod(`${name}-${suffix}-${at}`, { ...spec, on, owner: set }));
  return [deployment, set, ...pods];
}

async function compared(earlier, later) {
  const [from, to] = [earlier, later].map((each) => (Array.isArray(each) ? list(each) : each));
  const engine = await engineWith(to);
  await engine.query('main', 'openMoment', {
    files: [{ name: 'old.json', blob: new Blob([JSON.stringify(from)]) }],
  });
  const report = await engine.query('main', 'changes', { timeZone: 'UTC' });
  const words = ({ headline, detail }) => `${plainText(headline)} ${plainText(detail)}`.trim();
  return {
    engine,
    report,
    verdict: words(report),
    changes: report.changes.map(({ text }) => text),
    waiting: report.waiting.map(words),
    causes: report.waiting.map(({ objects }) => objects.map(({ name }) => name).sort()),
    caveats: report.caveats.map(plainText).join(' '),
    losses: async () => (await engine.query('main', 'newLosses', {})).map(words),
  };
}

const taints = [{ key: 'broken', effect: 'NoSchedule' }];

test('pods that were replaced and status that ticked are no changes', async () => {
  const status = {
    conditions: [{ type: 'Ready', status: 'True', lastHeartbeatTime: '2025-01-01T00:00:00Z' }],
  };
  const { changes, report } = await compared(
    [node('a'), node('b'), app('web', ['a'])],
    [node('a', { status }), node('b'), app('web', ['b'], { suffix: 'b', cpu: '1000m' })],
  );
  expect([changes, report.tone]).toEqual([[], 'ok']);
});

test('it leads with the balance', async () => {
  const { verdict } = await compared(
    list([node('a'), node('b'), node('c'), app('web', ['a'])], {}),
    list([node('a'), app('web', ['a', 'a']), app('etl', [undefined], { namespace: 'data', cpu: '3' })], {
      takenAt: '2025-03-04T09:00:00Z',
    }),
  );
  expect(verdict).toBe(
    'Requests rose by 4 CPU since Monday 09:00 UTC, 3 CPU of it in data. 2 nodes are gone. 1 workload is newly in trouble.',
  );
});

test('a taint is blamed, and a new image cleared', async () => {
  const { waiting, engine } = await compared(
    [node('a'), app('web', ['a'])],
    [node('a', { taints }), app('web', [undefined], { image: 'app:2', suffix: 'b' })],
  );
  expect(waiting).toEqual([
    'web has waited since a was tainted broken:NoSchedule. Taking back that change alone places it; its new image is not the cause.',
  ]);
  const behind = await engine.query('main', 'changeBehind', { namespace: 'default', name: 'web-b-0' });
  expect(behind.steps).toEqual([{ type: 'untaint', nodes: { names: ['a'] }, ...taints[0] }]);
});

test('a new image is not blamed where the nodes are unknown', async () => {
  const web = app('web', ['a']);
  const [deployment, ...surge] = app('web', [undefined], { image: 'app:2', suffix: 'b' });
  const { causes, waiting } = await compared([web], [node('a', { taints }), deployment, web.slice(1), surge]);
  expect([causes, waiting]).toEqual([[[]], [expect.stringContaining('may be a change to the nodes')]]);
});

const many = Array.from({ length: 20 }, (_, at) => `n${at}`);
const notReady = {
  taints: [{ key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' }],
  status: { conditions: [{ type: 'Ready', status: 'Unknown' }] },
};

test.each([
  [
    'a node that is not ready',
    [node('a'), app('web', ['a'])],
    [node('a', notReady), app('web', [undefined])],
    ['a'],
  ],
  [
    'a node that shrank',
    [node('a'), app('web', ['a'])],
    [node('a', { cpu: '500m' }), app('web', [undefined])],
    ['a'],
  ],
  [
    'two lost nodes, of three',
    [node('a'), node('b'), node('c'), node('d'), app('web', ['a', 'b', 'd'], { cpu: '3' })],
    [node('d'), app('web', [undefined, undefined, 'd'], { cpu: '3' })],
    ['a', 'b'],
  ],
  [
    'a neighbour that grew into the last of the room',
    [node('a'), app('web', ['a']), app('hog', ['a'])],
    [node('a'), app('web', [undefined]), app('hog', ['a'], { cpu: '3500m', suffix: 'b' })],
    ['hog'],
  ],
  [
    'its own new selector',
    [node('a'), app('web', ['a'])],
    [node('a'), app('web', [undefined], { nodeSelector: { disk: 'ssd' }, image: 'app:2', suffix: 'b' })],
    ['web'],
  ],
  [
    'the last of twenty taints',
    [many.map((name) => node(name, { cpu: name === 'n9' ? '4' : '500m' })), app('web', ['n9'])],
    [
      many.map((name) => node(name, { cpu: name === 'n9' ? '4' : '500m', taints })).reverse(),
      app('web', [undefined]),
    ],
    ['n9'],
  ],
])('it finds %s', async (_, earlier, later, guilty) => {
  expect((await compared(earlier, later)).causes).toEqual([guilty]);
});

test('it says so where no small set explains it, and passes over what waited before', async () => {
  const wide = (places) => app('web', places, { cpu: '3' });
  const old = app('old', [undefined], { cpu: '9' });
  const { waiting } = await compared(
    [node('x'), many.map((name) => node(name)), wide(many), old],
    [node('x'), wide(many.map(() => undefined)), old],
  );
  expect(waiting).toEqual([expect.stringMatching(/No small set of changes explains it.* has more than 10/)]);
});

test('it finds the change that a loss used to be survived without', async () => {
  const { losses } = await compared(
    [node('a'), node('b'), app('web', ['a'])],
    [node('a', { labels: { rack: '1' } }), node('b', { unschedulable: true }), app('web', ['a'])],
  );
  expect(await losses()).toEqual([
    'Losing a would now strand pods of web, since b was cordoned. Taking back that change alone lets the cluster survive it again.',
  ]);
});

test('a loss that only a new workload would not survive is put down to its creation', async () => {
  const nodes = [node('a', { labels: { disk: 'ssd' } }), node('b'), app('web', ['b'])];
  const { losses } = await compared(nodes, [...nodes, app('db', ['a'], { nodeSelector: { disk: 'ssd' } })]);
  expect(await losses()).toEqual([expect.stringMatching(/^Losing a would .* db, since db was created/)]);
});

test('a moment whose pods are unknown is not said to have survived a loss', async () => {
  const { losses } = await compared([node('a')], [node('a', { labels: { rack: '1' } }), app('web', ['a'])]);
  expect(await losses()).toEqual([]);
});

test('among many nodes, which are lost in batches, it finds the one loss that is new', async () => {
  const crowd = Array.from({ length: 110 }, (_, at) => node(`n${at}`));
  const ssd = { disk: 'ssd' };
  const rest = [
    crowd,
    node('a', { labels: ssd }),
    app('db', ['a'], { nodeSelector: ssd }),
    app('web', ['n1', 'n2']),
  ];
  const { losses } = await compared([node('b', { labels: ssd }), ...rest], [node('b'), ...rest]);
  expect(await losses()).toEqual([
    expect.stringMatching(/^Losing a would .* db, since b lost the label disk=ssd/),
  ]);
});

test('among many nodes, it finds a pod that survives the loss of its zone and not of its node', async () => {
  const zone = 'topology.kubernetes.io/zone';
  const inZone = (name, value, more) => node(name, { labels: { [zone]: value }, ...more });
  const crowd = Array.from({ length: 110 }, (_, at) => inZone(`n${at}`, `z${at % 2}`));
  const labelSelector = { matchLabels: { app: 'web' } };
  const topologySpreadConstraints = [
    { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: 'DoNotSchedule', labelSelector },
  ];
  const rest = [crowd, inZone('a', 'z2'), app('web', ['n0', 'n1', 'a'], { topologySpreadConstraints })];
  const { losses } = await compared([inZone('b', 'z2'), ...rest], [inZone('b', 'z2', { taints }), ...rest]);
  expect(await losses()).toEqual([expect.stringMatching(/^Losing .*a.* web, since b was tainted/)]);
});

test('files without workloads are compared by their pods', async () => {
  const pods = (places, options) => app('web', places, options).slice(2);
  const hashed = (suffix) => ({ suffix, labels: { 'pod-template-hash': suffix } });
  const { changes } = await compared(
    [node('a'), pods(['a'], hashed('a'))],
    [node('a'), pods(['a', 'a'], { ...hashed('b'), image: 'app:2' })],
  );
  expect(changes).toEqual(['web changed image 1 → 2.', 'web was scaled from 1 to 2 replicas.']);
  const surging = [node('a'), pods(['a'], hashed('a')), pods(['a'], hashed('b'))];
  expect((await compared([node('a'), pods(['a'], hashed('a'))], surging)).changes).toEqual([]);
});

const born = (time) => ({ metadata: { creationTimestamp: `2025-03-03T${time}:00Z` } });
const bornNode = (name, time) => object('Node', name, born(time));

const budget = object('PodDisruptionBudget', 'web', { spec: { minAvailable: 1 } });

test.each([
  ['absent from a dump', list([node('a')])],
  ['forbidden', list([node('a')], { coverage: { PodDisruptionBudget: { state: 'forbidden' } } })],
])('a kind that is %s is unknown, on either side', async (_, without) => {
  const whole = list([node('a'), budget], {});
  for (const { changes, caveats, report } of [
    await compared(whole, without),
    await compared(without, whole),
  ]) {
    expect([changes, report.tone]).toEqual([[], 'unknown']);
    expect(caveats).toContain('PodDisruptionBudgets, so what happened to those is unknown');
  }
});

test('an object of an unread kind is new only if the earlier moment tells when it was saved', async () => {
  const nodes = [bornNode('a', '08:00')];
  const later = [...nodes, object('PodDisruptionBudget', 'web', { spec: {}, ...born('10:00') })];
  const snapshot = list(nodes, { coverage: { PodDisruptionBudget: { state: 'forbidden' } } });
  expect((await compared(nodes, later)).changes).toEqual([]);
  expect((await compared(snapshot, later)).changes).toEqual(['PodDisruptionBudget web was created.']);
});

test('a workload is new to a dump of nodes and pods that has nothing as young', async () => {
  const dump = [bornNode('a', '08:00'), pod('bare', { on: 'a' })];
  const { changes } = await compared(dump, [...dump, app('web', ['a'], born('10:00'))]);
  expect(changes).toEqual(['web was created with 1 replica.']);
});

test('a kind that both read may be all removed', async () => {
  const { changes } = await compared(list([node('a'), budget], {}), list([node('a')], {}));
  expect(changes).toEqual(['PodDisruptionBudget web was deleted.']);
});

test('hidden values are no change, and are said', async () => {
  const web = (value) => {
    const [deployment] = app('web', []);
    deployment.spec.template.spec.containers[0].env = [{ name: 'MODE', value }];
    return [node('a'), deployment];
  };
  for (const value of ['fast', '(hidden 7)']) {
    const { changes, caveats } = await compared(web('(hidden 1)'), web(value));
    expect([changes, caveats]).toEqual([[], expect.stringContaining('hides the values')]);
  }
});

const system = (uid) => [node('a'), object('Namespace', 'kube-system', { metadata: { uid } })];
const generation = (number) => [node('a'), app('web', ['a'], { metadata: { generation: number } })];

test.each([
  ['different-clusters', system('1'), system('2')],
  ['different-clusters', [node('a')], [node('b')]],
  ['anonymised', list([node('a')], { anonymised: true }), list([node('b')], { anonymised: true })],
  ['wrong-order', list([node('a')], {}), list([node('a')], { takenAt: '2025-03-02T09:00:00Z' })],
  ['wrong-order', generation(3), generation(2)],
])('it notices %s', async (mismatch, earlier, later) => {
  expect((await compared(earlier, later)).report).toMatchObject({ mismatch, tone: 'unknown', changes: [] });
});

test('a dump may be newer than a snapshot, though the last thing in it is older', async () => {
  const mismatchOf = async (...nodes) =>
    (await compared(list(nodes, {}), [bornNode('a', '08:56')])).report.mismatch;
  expect(await mismatchOf(bornNode('a', '08:56'))).toBeUndefined();
  expect(await mismatchOf(bornNode('a', '08:56'), bornNode('b', '08:58'))).toBe('wrong-order');
});

test('a pod’s page blames no change of two files in the wrong order', async () => {
  const { engine } = await compared(
    [node('a'), app('web', ['a'], { metadata: { generation: 3 } })],
    [node('a', { taints }), app('web', [undefined], { suffix: 'b', metadata: { generation: 2 } })],
  );
  expect(
    await engine.query('main', 'changeBehind', { namespace: 'default', name: 'web-b-0' }),
  ).toBeUndefined();
});

test('a file that cannot be read leaves the moment that was chosen', async () => {
  const { engine } = await compared([node('a')], [node('a'), node('b')]);
  const files = [{ name: 'bad.json', blob: new Blob(['{']) }];
  await expect(engine.query('main', 'openMoment', { files })).rejects.toThrow('bad.json');
  expect((await engine.query('main', 'changes', {})).changes).toHaveLength(1);
});
