import { expect, test } from 'vitest';
import { findSavings } from '../../planning/savings/search';
import { DEFAULT_CONFIG } from '../../scheduler/config/profile';
import { node, pod } from '../../testing/builders';
import { nodes, running } from '../../testing/scenarios';
import { finish } from '../../whatif/result';
import { plainText } from '../text/sentence';
import { savingsHeadline, savingsReport } from './savings-report';

function reportOn(cluster, terms = {}) {
  const savings = finish(findSavings(cluster, DEFAULT_CONFIG, terms));
  const { answer, caveats, tone } = finish(
    savingsReport({ cluster, config: DEFAULT_CONFIG, now: 0, prices: terms.prices }, savings, terms),
  );
  return { ...answer, tone, text: [...answer.warnings, ...caveats].map(plainText).join('\n') };
}

/** Only n2 can go, since n1 has a bare pod. */
function leavingN2(options) {
  const cluster = running(nodes(2), pod('debug', { on: 'n1' }));
  const owner = { apiVersion: 'example.com/v1', kind: 'Trainer', metadata: { name: 'train', uid: 'train' } };
  cluster.apply(pod('train-0', { on: 'n2', owner, ...options }));
  return cluster;
}

test.each([
  [{ nodes: 13, hourly: 5.2 }, { nodes: 9, hourly: 3.6 }, 'These 13 nodes could be 9, for 31% less.'],
  [{ nodes: 4, hourly: 4 }, { nodes: 4, hourly: 3 }, 'These 4 nodes could cost 25% less, with other types.'],
  [{ nodes: 4 }, { nodes: 4 }, 'These 4 nodes could cost less, with other types.'],
  [{ nodes: 4 }, { nodes: 5 }, 'These 4 nodes could cost less, with other types.'],
])('leads with the saving: %j to %j', (before, after, headline) =>
  expect(plainText(savingsHeadline(before, after))).toBe(headline),
);

test('says that no plan survives a zone where nodes have none', () =>
  expect(reportOn(leavingN2(), { surviveZone: true }).text).toContain('No node has a zone label'));

test('says that a pod without requests gets no room', () =>
  expect(reportOn(leavingN2()).text).toContain('moves 1 pod of train with none for CPU'));

test('passes on what the replay assumed', () =>
  expect(reportOn(leavingN2()).text).toContain('What controls train is not modelled'));

test('warns of a pod that is marked not to be disrupted', () => {
  const metadata = { annotations: { 'karpenter.sh/do-not-disrupt': 'true' } };
  expect(reportOn(leavingN2({ metadata })).text).toMatch(/annotation karpenter.sh\/do-not-disrupt.* keep n2/);
});

test('does not let the drain of an unreachable node wait for ever', () => {
  const cluster = leavingN2();
  cluster.apply(node('n2', { status: { conditions: [{ type: 'Ready', status: 'Unknown' }] } }));
  expect(reportOn(cluster).stages[1].command).toMatch(/drain node\/n2 .*--skip-wait-for-delete-timeout/);
});

test.each(['karpenter.sh/do-not-disrupt', 'cluster-autoscaler.kubernetes.io/scale-down-disabled'])(
  'warns of a node that is marked %s',
  (key) => {
    const cluster = leavingN2();
    const n2 = node('n2');
    cluster.apply({ ...n2, metadata: { ...n2.metadata, annotations: { [key]: 'true' } } });
    expect(reportOn(cluster).text).toContain(`removes n2 despite its annotation ${key}`);
    expect(reportOn(cluster, { keep: ['n2'] }).text).not.toContain(key);
  },
);

test('names the type and the purchase that the prices lack', () => {
  const cluster = running(nodes(2, { labels: { 'node.kubernetes.io/instance-type': 'large' } }));
  const prices = { types: [{ type: 'large', hourly: 1, purchase: 'reserved' }] };
  expect(reportOn(cluster, { prices }).text).toMatch(
    /have no price.* Give a price for large \(on-demand\)\./,
  );
});

test('says that a waiting pod takes room in the plan', () => {
  const cluster = leavingN2();
  cluster.apply(pod('late', { cpu: '1' }));
  expect(reportOn(cluster).text).toContain('also hold 1 pod of late that has no node today');
});

test('says what to do about a pod left Pending, before its node is deleted', () =>
  expect(plainText(reportOn(leavingN2()).stages.at(-1).text)).toMatch(/^Delete it once .* uncordon/));

test('a search that was stopped without a plan is no success', () =>
  expect(reportOn(leavingN2(), { isStopped: () => true }).tone).toBe('warning'));
