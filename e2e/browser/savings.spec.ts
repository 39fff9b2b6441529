import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { node, pod, workload } from '../../src/testing/builders';
import { expectAccessible, openFiles, visit } from './page-helpers';
import { button, clipboard } from './scenario-helpers';
import { test } from './test';

const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

/** Nodes of 4 CPUs, with a pod of 1 CPU on each that is named. */
function dump(places = [1, 1, 2, 2, 3, 4]) {
  const labels = { 'node.kubernetes.io/instance-type': 'large' };
  const web = workload('ReplicaSet', 'web', { replicas: places.length, cpu: '1' });
  const nodes = [...new Set(places)].map((at) => node(`n${at}`, { labels }));
  const pods = places.map((on, at) =>
    pod(`web-${at}`, { on: `n${on}`, cpu: '1', labels: { app: 'web' }, owner: web }),
  );
  return file(
    'cluster.json',
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [web, ...nodes, ...pods] }),
  );
}

test('plans the savings, by the prices and the demands that the user gives', async ({ page, staticUrl }) => {
  const verdict = page.getByTestId('verdict');
  async function loadPrices(text) {
    const chooser = page.waitForEvent('filechooser');
    await page.getByRole('button', { name: 'Load a CSV' }).click();
    await (await chooser).setFiles(file('prices.csv', text));
  }
  await page.goto(`${staticUrl}#/savings`);
  await openFiles(page, dump());
  await expect(verdict).toContainText('These 4 nodes could be 2');
  await expect(page.getByRole('region', { name: 'The plan, in order' })).toContainText(
    'kubectl drain node/n',
  );

  await page.getByRole('button', { name: 'Set prices' }).click();
  await loadPrices('type;hourly\nlarge;cheap');
  await expect(page.getByRole('alert')).toContainText('Line 2: hourly cannot be "cheap"');
  await loadPrices('Our prices\nType;Hourly\nlarge;0,50 €');
  await expect(page.getByRole('dialog')).toContainText('prices.csv has 1 price.');
  await page.keyboard.press('Escape');
  await expect(verdict).toContainText('These 4 nodes could be 2, for 50% less');

  await page.getByLabel('Survive the loss of any node').check();
  await expect(verdict).toContainText('could be 3, for 25% less');
  await expect(page.getByRole('region', { name: 'What each demand costs' })).toContainText('€0.50 an hour');
  await expectAccessible(page);

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save as a file' }).click();
  expect(await readFile(await (await download).path(), 'utf8')).toMatch(/cordon.*drain.*remove-nodes/s);
  await page.getByRole('link', { name: 'Open as a what-if', exact: true }).click();
  await expect(verdict).toContainText('It saves €0.50 an hour (€365 a month), for €1.50 an hour in all.');

  await page.reload();
  await openFiles(page, dump());
  await visit(page, '/savings?keep=nowhere');
  await expect(page.getByRole('main')).toContainText('No node, pool or label matches nowhere');
  await page.getByRole('button', { name: 'Stop keeping nowhere' }).click();
  await expect(verdict).toContainText('for 50% less');
});

test('rates price a plan and a rehearsal, and the commands can be copied', async ({ page, staticUrl }) => {
  const verdict = page.getByTestId('verdict');
  await page.goto(`${staticUrl}#/savings`);
  await openFiles(page, dump());
  await button(page, 'Set prices').click();
  await page.getByLabel('A CPU for an hour').fill('0,05');
  await page.keyboard.press('Escape');
  await expect(verdict).toContainText('saves 0.40 an hour');

  const plan = page.getByRole('region', { name: 'The plan, in order' });
  await plan.getByRole('button', { name: 'Copy' }).first().click();
  await expect.poll(() => clipboard(page)).toMatch(/^kubectl cordon node\/n\d node\/n\d$/);
  await button(page, 'Copy as Markdown').click();
  await expect.poll(() => clipboard(page)).toMatch(/^## Savings: These 4 nodes could be 2.*kubectl drain/s);

  await visit(page, '/maintenance?nodes=node.kubernetes.io/instance-type=large&node-count=3');
  await expect(verdict).toContainText('It saves 0.20 an hour');
});

test('a command for many nodes scrolls, and is copied whole', async ({ page, staticUrl }) => {
  await page.goto(`${staticUrl}#/savings`);
  await openFiles(page, dump(Array.from({ length: 60 }, (_, at) => `ode-with-a-long-name-${at}`)));
  await expect(page.getByTestId('verdict')).toContainText('These 60 nodes could be 15');
  const drains = page.getByRole('listitem').filter({ hasText: 'kubectl drain' });
  const box = drains.locator('pre');
  expect(await box.evaluate((it) => it.scrollHeight > 2 * it.clientHeight)).toBe(true);
  await drains.getByRole('button', { name: 'Copy' }).click();
  expect((await clipboard(page)).match(/node\/\S+/g)).toHaveLength(45);
  await expectAccessible(page);
});

test('a long search can be stopped', async ({ page, staticUrl }) => {
  await page.goto(`${staticUrl}#/savings?survive-node=yes`);
  await openFiles(page, dump(Array.from({ length: 900 }, (_, at) => at)));
  await button(page, 'Stop').click();
  await expect(page.getByTestId('verdict')).toContainText('The search was stopped');
  await expect(button(page, 'Search again')).toBeVisible();
});
