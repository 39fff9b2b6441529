import { describe, expect, test } from 'vitest';
import { clusterOf, node, pod } from '../../../testing/builders';
import { bayPlan } from './bay-plan';

const VIEW = { offset: 0, limit: 50 };
const namesIn = ({ lines }) => lines.map((line) => line.title ?? line.name);

describe('the layout', () => {
  const cluster = clusterOf(
    node('n-10', { zone: 'east', labels: { 'example.com/gpu': '' } }),
    node('n-2', { zone: 'east', cpu: '8' }),
    node('n-3'),
    pod('web', { on: 'n-10', cpu: '3', namespace: 'team' }),
  );

  test.each([
    ['is by zone, in natural order', {}, ['east', 'n-2', 'n-10', 'No zone', 'n-3']],
    ['takes any label', { groupBy: 'example.com/gpu' }, ['gpu', 'n-10', 'No gpu label', 'n-2', 'n-3']],
    ['puts the fullest first', { groupBy: '', order: 'fullest' }, ['All nodes', 'n-10', 'n-2', 'n-3']],
    ['keeps the nodes of a namespace', { filter: { namespace: 'team' } }, ['east', 'n-10']],
    ['is cut to the window', { offset: 2, limit: 2 }, ['n-10', 'No zone']],
  ])('%s', (_name, options, expected) =>
    expect(namesIn(bayPlan(cluster, { ...VIEW, ...options }))).toEqual(expected),
  );

  test('becomes cells when there are many nodes', () => {
    const { groups } = bayPlan(cluster, { ...VIEW, mostBars: 2 });
    expect(groups[0].cells.shares[0]).toEqual([0, 0.75]);
  });

  test('follows a change', () => {
    const changing = cluster.fork();
    bayPlan(changing, VIEW);
    changing.remove('Node', 'n-3');
    expect(namesIn(bayPlan(changing, VIEW))).toEqual(['east', 'n-2', 'n-10']);
  });
});

test('before and after line up, and mark what differs', () => {
  const before = clusterOf(
    node('a'),
    node('b'),
    node('c'),
    pod('old', { on: 'a' }),
    pod('stays', { on: 'b' }),
  );
  const after = before.fork();
  const moved = { ...before.read(pod('new', { on: 'b' })), simulated: true };
  after.remove('Pod', 'default/old');
  after.remove('Node', 'a');
  after.apply(node('d'));
  after.put(moved);
  const comparison = {
    before,
    after,
    placements: [{ pod: moved, replaces: before.get('Pod', 'default', 'old') }],
  };
  const drawn = (state) =>
    bayPlan(state, { ...VIEW, changedOnly: true }, comparison)
      .lines.slice(1)
      .map(({ name, change, absent, pods }) => [
        name,
        change,
        absent,
        ...pods.map((each) => `${each.name} ${each.change ?? ''}`.trim()),
      ]);
  expect(drawn(before)).toEqual([
    ['a', 'removed', false, 'old evicted'],
    ['b', 'changed', false, 'stays'],
    ['d', 'added', true],
  ]);
  expect(drawn(after)).toEqual([
    ['a', 'removed', true, 'old evicted'],
    ['b', 'changed', false, 'stays', 'new moved'],
    ['d', 'added', false],
  ]);
});
