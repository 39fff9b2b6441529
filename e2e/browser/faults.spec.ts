import { expect, type Page } from '@playwright/test';
import { startFaultProxy } from '../faults/fault-proxy';
import { ref } from '../lab/api';
import { startLab } from '../lab/lab';
import { autoscaler, deployment, grant, namespace, node, pod } from '../lab/objects';
import { allPartsFetched, visit, whatIfRoute } from './page-helpers';
import { DIST, test } from './test';

test.use({
  labOptions: {
    scheduler: true,
    controllers: true,
    kubelet: true,
    users: ['tenant', 'nodeless', 'some-pods', 'lister'],
  },
});

const WORKLOADS = ['deployments', 'replicasets', 'horizontalpodautoscalers'];
const may = (resources: string[], verbs = ['list', 'watch']) => [{ apiGroups: ['*'], resources, verbs }];
const verdict = (page: Page) => page.getByTestId('verdict').first();
const target = { kind: 'Deployment', namespace: 'team', name: 'web' };
const SCALE_UP = whatIfRoute({ type: 'scale', target, replicas: 3 });

test.beforeAll(async ({ lab }) => {
  await lab.api.apply(
    namespace('team'),
    node('node-a'),
    pod('hidden', { requests: { cpu: '2' }, podSpec: { nodeName: 'node-a' } }),
    deployment('web', { namespace: 'team', replicas: 1, requests: { cpu: '1' } }),
    autoscaler('web', {}, 'team'),
    ...grant('tenant', may(['*']), 'team'),
    ...grant('nodeless', may(['pods', ...WORKLOADS])),
    ...grant('some-pods', may(['nodes', 'namespaces'])),
    ...grant('some-pods', may(['pods', ...WORKLOADS]), 'team'),
    ...grant('lister', may(['*'], ['list'])),
  );
  await lab.api.waitFor(ref('Deployment', 'web', 'team'), ({ status }) => status.readyReplicas === 1);
  await lab.api.apply(pod('big', { namespace: 'team', requests: { cpu: '2' } }));
});

const VIEWS = ['/', '/nodes', '/nodes/node-a', '/pods/team/big', '/pending', '/pending/team/big', SCALE_UP];
const NO_NODES = /(cannot|may not) (list|read) nodes/i;

for (const { who, user, query = '', missing } of [
  { who: 'one namespace', user: 'tenant', query: '?namespace=team', missing: NO_NODES },
  { who: 'no nodes', user: 'nodeless', missing: NO_NODES },
  { who: 'only some pods', user: 'some-pods', missing: /list pods (only in|outside) team/ },
]) {
  test(`a user who may read ${who} is told so in each view, and sees the rest`, async ({ page, lab }) => {
    const proxy = await lab.startProxy({ www: DIST, user });
    const main = page.getByRole('main');
    await page.goto(`${proxy.url}/static/#/${query}`);
    await expect(page.getByTestId('source-status')).toContainText('Live');
    for (const route of VIEWS) {
      await test.step(route, async () => {
        await visit(page, route);
        await expect(main).toContainText(missing);
        await expect(main.locator('[data-testid=verdict][data-tone=ok], [role=alert]')).toHaveCount(0);
      });
    }
    for (const route of ['/autoscalers/team/web', '/rollouts/Deployment/team/web']) {
      await visit(page, route);
      await expect(verdict(page)).toContainText('web');
    }
    await proxy.stop();
  });
}

test('a user who may list but not watch sees changes by polling', async ({ page, lab }) => {
  const proxy = await lab.startProxy({ www: DIST, user: 'lister' });
  await page.goto(`${proxy.url}/static/#/nodes`);
  await expect(page.getByTestId('source-status')).toContainText('Polling: no permission to watch');
  await lab.api.apply(node('node-tiny', { cpu: '100m' }));
  await expect(page.getByTestId('bay-plan')).toContainText('node-tiny');
  await proxy.stop();
});

test('a scenario outlasts a frozen server, a killed proxy and a crashed worker', async ({ page, lab }) => {
  const stale = page.getByText(/This data has been stale since/);
  const replicas = page.getByLabel('Replicas', { exact: true });
  await page.goto(`${lab.pageUrl}#${SCALE_UP}`);
  await replicas.fill('6');
  await expect(verdict(page)).toContainText('of 5 pods');

  for (const [fail, mend] of [
    [() => lab.apiServer.freeze(), () => lab.apiServer.thaw()],
    [() => lab.proxy.stop(), () => lab.proxy.start()],
  ]) {
    await fail();
    await expect(stale).toBeVisible();
    await expect(verdict(page)).toContainText('of 5 pods');
    await mend();
    await expect(stale).toBeHidden();
  }
  await page.workers().at(-1).evaluate('setTimeout(() => self.close())');
  await expect(page.getByText('The worker crashed and has restarted.')).toBeVisible();

  await lab.api.apply(node('node-large', { cpu: '32' }));
  await expect(verdict(page)).toContainText('Fits');
  await expect(replicas).toHaveValue('6');
});

test('a link cannot point the page at another address', async ({ page, lab }) => {
  const elsewhere = `${new URL(lab.pageUrl).origin}/elsewhere/`;
  const query = new URLSearchParams(
    ['base', 'api', 'server', 'url', 'source'].map((name) => [name, elsewhere]),
  );
  query.set('namespace', '../../elsewhere');
  const paths: string[] = [];
  page.context().on('request', (request) => paths.push(new URL(request.url()).pathname));
  await page.goto(`${lab.pageUrl}?${query}#/nodes?${query}`);
  await expect(page.getByTestId('source-status')).toContainText('Live');
  expect(paths).toContain('/api/v1/nodes');
  expect(paths.filter((path) => path.includes('elsewhere'))).toEqual([]);
});

test('a view that was never visited still opens once the proxy has died', async ({ page, lab }) => {
  const proxy = await lab.startProxy({ www: DIST });
  await page.goto(`${proxy.url}/static/`);
  await allPartsFetched(page);
  await proxy.stop();
  await visit(page, '/rollouts/Deployment/team/web');
  await expect(verdict(page)).toContainText('web is rolled out');
  await expect(page.getByText(/This data has been stale since/)).toBeVisible();
});

test('a scenario outlasts refusals, blocked sockets and a change of cluster', async ({ page, lab }) => {
  const [proxy, other] = [await startFaultProxy(lab.proxy.url), await startLab()];
  try {
    const stale = page.getByText(/stale since/);
    const replicas = page.getByLabel('Replicas', { exact: true });
    await page.goto(`${proxy.url}/static/#${SCALE_UP}`);
    await replicas.fill('100');
    await expect(verdict(page)).toContainText('of 99 pods');

    // A server that asks to wait is still there, so its kinds go out of date, and come back, one by one.
    for (const [status, meanwhile] of [
      [401, 'of 99 pods do not fit; note that the data is stale'],
      [429, 'Whether it fits is unknown'],
      [503, 'of 99 pods do not fit; note that the data is stale'],
    ]) {
      proxy.fail = ({ pathname }) => !pathname.startsWith('/static/') && { status };
      proxy.cutSockets();
      await expect(stale).toBeVisible();
      await expect(verdict(page)).toContainText(meanwhile);
      proxy.fail = undefined;
      await expect(stale).toBeHidden();
      await expect(page.getByTestId('source-status')).toContainText('Live');
      await expect(verdict(page)).toContainText('of 99 pods do not fit.');
    }

    const web = deployment('web', { namespace: 'team', replicas: 1, requests: { cpu: '1' } });
    await other.api.apply(namespace('team'), node('elsewhere', { cpu: '128' }), web);
    proxy.blocksSockets = true;
    proxy.target = (await other.startProxy({ www: DIST })).url;
    proxy.cutSockets();
    await expect(page.getByText(/different cluster/)).toBeVisible();
    await expect(verdict(page)).toContainText('Fits');
    await expect(replicas).toHaveValue('100');
  } finally {
    proxy.stop();
    await other.stop();
  }
});
