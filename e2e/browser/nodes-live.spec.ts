import { expect } from '@playwright/test';
import { grant, namespace, node, pod } from '../lab/objects';
import { DIST, test } from './test';

test.use({ labOptions: { scheduler: true, kubelet: true, metrics: true, users: ['tenant', 'operator'] } });

const READ = ['get', 'list', 'watch'];

test.beforeAll(async ({ lab }) => {
  await lab.api.apply(
    namespace('team'),
    node('node-a'),
    pod('web', { namespace: 'team', requests: { cpu: '1' } }),
  );
  await lab.api.apply(
    ...grant('tenant', [{ apiGroups: [''], resources: ['pods'], verbs: READ }], 'team'),
    ...grant('operator', [{ apiGroups: [''], resources: ['nodes'], verbs: READ }]),
  );
});

test('a node’s page follows the cluster, and a pod’s has the scheduler’s event', async ({ page, lab }) => {
  await page.goto(`${lab.pageUrl}#/nodes/node-a`);
  const verdict = page.getByTestId('verdict');
  await expect(verdict).toContainText('node-a has 3 CPU, 16 GiB of memory and 109 pod slots free.');
  await lab.api.apply(pod('batch', { requests: { cpu: '3' } }));
  await expect(verdict).toContainText('but no CPU');
  await lab.kubectl(['cordon', 'node-a']);
  await expect(verdict).toContainText('node-a is cordoned, and still holds 2 pods');

  await page.getByRole('table', { name: 'Pods' }).getByRole('link', { name: 'web' }).click();
  await expect(page.getByRole('table', { name: 'Events' })).toContainText(
    'Successfully assigned team/web to node-a',
  );
  await expect(page.getByTestId('cycle')).toContainText('would not take it again: it is cordoned');
});

test('without the right to list pods, no node looks empty', async ({ page, lab }) => {
  const proxy = await lab.startProxy({ www: DIST, user: 'operator' });
  await page.goto(`${proxy.url}/static/#/nodes`);
  await expect(page.getByTestId('verdict')).toContainText(
    'You may not list pods, so what is requested is unknown.',
  );
  await expect(page.getByRole('table', { name: 'Nodes' })).toContainText('node-a');
  await expect(page.getByRole('main')).not.toContainText('0%');
});

test('without the right to list nodes, a pod still has its page', async ({ page, lab }) => {
  const proxy = await lab.startProxy({ www: DIST, user: 'tenant' });
  await page.goto(`${proxy.url}/static/#/pods/team/web?namespace=team`);
  await expect(page.getByTestId('verdict')).toContainText('web is running and ready on node-a.');
  await expect(page.getByRole('region', { name: 'Where would it go today?' })).toContainText(
    'Cannot list nodes',
  );
  await expect(page.getByRole('region', { name: 'Events' })).toContainText('Not all events could be read');
});

test('a row keeps the focus while its table grows long', async ({ page, lab }) => {
  await lab.api.apply(...Array.from({ length: 49 }, (_, n) => node(`node-${n}`)));
  await page.goto(`${lab.pageUrl}#/nodes`);
  await expect(page.getByTestId('verdict')).toContainText('50 nodes');
  const link = page.getByRole('table', { name: 'Nodes' }).getByRole('link', { name: 'node-8', exact: true });
  await link.focus();
  await lab.api.apply(node('node-z'));
  await expect(page.getByText('51 rows')).toBeAttached();
  await expect(link).toBeFocused();
});
