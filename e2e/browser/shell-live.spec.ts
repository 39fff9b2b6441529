import { expect } from '@playwright/test';
import { grant, namespace, node, pod } from '../lab/objects';
import { expectAccessible } from './page-helpers';
import { DIST, test } from './test';

test.use({ labOptions: { users: ['tenant'] } });

test.beforeAll(async ({ lab }) => {
  const readEverything = { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] };
  await lab.api.apply(namespace('team'), node('node-a'));
  await lab.api.apply(...grant('tenant', [readEverything], 'team'), pod('web', { namespace: 'team' }));
});

test('a user of one namespace is told what is missing, and can type its name', async ({ page, lab }) => {
  const proxy = await lab.startProxy({ www: DIST, user: 'tenant' });
  await page.goto(`${proxy.url}/static/`);
  await expect(page.getByTestId('source-status')).toContainText('cannot list nodes');
  await expect(page.getByTestId('verdict')).toContainText('cannot list pods');
  await expect(page.getByTestId('verdict')).toHaveAttribute('data-tone', 'unknown');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Namespace all' }).click();
  await page.getByRole('combobox', { name: 'Namespace' }).fill('team');
  await page.getByRole('option', { name: 'Use “team”' }).click();
  await expect(page.getByTestId('verdict')).not.toContainText('cannot list pods');
  await page.keyboard.press('/');
  await page.keyboard.type('web');
  await expect(page.getByRole('option')).toHaveText(['webPod in team']);
});

test('the page follows the cluster, says when its data is stale, and recovers', async ({ page, lab }) => {
  const status = page.getByTestId('source-status');
  await page.goto(lab.pageUrl);
  await expect(status).toContainText(/Live.*Kubernetes 1\.\d+\.\d+(?! \(assumed)/);
  await page.keyboard.press('/');
  await page.keyboard.type('nodes node-');
  await expect(page.getByRole('option')).toHaveCount(1);

  await lab.proxy.stop();
  await expect(page.getByText(/This data has been stale since/)).toBeVisible();
  await expect(page.getByTestId('verdict')).toContainText('the data is stale');
  await lab.api.apply(node('node-b'));
  await lab.proxy.start();
  await expect(page.getByRole('option')).toHaveCount(2);
  await expect(status).toContainText('Live');
});

test('until the pods have loaded there is a progress bar, and no total passes for the whole', async ({
  page,
  lab,
}) => {
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.context().route(/\/api\/v1\/pods\?/, (route) => held.then(() => route.continue()));
  await page.goto(`${lab.pageUrl}#/nodes`);
  const bar = page.getByRole('progressbar', { name: 'Loading the cluster' });
  const verdict = page.getByTestId('verdict');
  await expect(page.getByTestId('bay-plan')).toContainText('node-a');
  await expect(bar).toBeAttached();
  await expect(verdict).toContainText('still loading');
  await expect(verdict).toHaveAttribute('data-tone', 'unknown');
  release();
  await expect(bar).not.toBeAttached();
  await expect(verdict).not.toContainText('still loading');
});
