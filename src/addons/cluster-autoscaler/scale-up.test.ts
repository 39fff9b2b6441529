import { describe, expect, it } from 'vitest';
import { autoscalerStateFor } from '../../insights/node-autoscalers/node-autoscaler';
import { plainText } from '../../insights/text/sentence';
import { scenarioAnswer } from '../../insights/whatif/answer';
import { clusterOf, object, workload } from '../../testing/builders';
import { inGroup, replica, replicaSet, reportOn, statusMap, waiting } from '../../testing/node-autoscalers';
import { avoiding, contextOf, noSchedule } from '../../testing/pending';
import { apply, deployment, onNodes, whollyRead } from '../../testing/scenarios';
import { finish } from '../../whatif/result';
import { parseFlags } from './flags';

const full = (group, cpu, options?) => [
  inGroup(group, group, { cpu, ...options }),
  replica(`on-${group}`, group, { cpu }),
];
const twoGroups = (small = [1], large = [1]) => [
  statusMap({ small, large }),
  ...full('small', '4'),
  ...full('large', '16'),
];
const daemonSet = workload('DaemonSet', 'agent');

describe('scale-up', () => {
  const apart = { labels: { app: 'web' }, affinity: avoiding('web', 'kubernetes.io/hostname') };
  const critical = workload('DaemonSet', 'cni', { cpu: '2', priorityClassName: 'system-node-critical' });

  it.each([
    ['grows the group that wastes least', [twoGroups(), waiting(3, { cpu: '2' })], { small: 2 }, 0],
    [
      'or the one that needs fewest nodes',
      [twoGroups(), waiting(3, { cpu: '2' })],
      { large: 1 },
      0,
      '--expander=least-nodes',
    ],
    [
      'turns to another at a maximum',
      [twoGroups([1, 0, 2]), waiting(4, { cpu: '2' })],
      { small: 1, large: 1 },
      0,
    ],
    [
      'passes over a group in backoff',
      [twoGroups([1, 0, 9, 'Backoff']), waiting(1, { cpu: '2' })],
      { large: 1 },
      0,
    ],
    [
      'counts the nodes that are coming',
      [twoGroups([2, 0, 9, 'InProgress']), waiting(3, { cpu: '2' })],
      { small: 1 },
      0,
    ],
    [
      'stops at the cluster’s limit',
      [twoGroups(), waiting(3, { cpu: '10' })],
      { large: 1 },
      2,
      '--max-nodes-total=3',
    ],
    [
      'stops at its limit on cores',
      [twoGroups(), waiting(3, { cpu: '10' })],
      { large: 2 },
      1,
      '--cores-total=0:60',
    ],
    ['gives a node each to pods that keep apart', [twoGroups(), waiting(5, apart)], { small: 5 }, 0],
    [
      'leaves room for daemons',
      [
        statusMap({ a: [1] }),
        full('a', '4'),
        daemonSet,
        replica('d', 'a', { owner: daemonSet, cpu: '1' }),
        waiting(2, { cpu: '2' }),
      ],
      { a: 2 },
      0,
    ],
    [
      'and for critical ones that the model lacks',
      [statusMap({ a: [1] }), full('a', '4'), critical, waiting(2, { cpu: '2' })],
      { a: 2 },
      0,
    ],
    [
      'keeps a group’s taint',
      [statusMap({ a: [1] }), full('a', '4', { taints: noSchedule('gpu') }), waiting(1)],
      {},
      1,
    ],
    ['ignores expendable pods', [twoGroups(), waiting(1, { priority: -11 })], {}, 0],
    ['helps no pod that is larger than any node', [twoGroups(), waiting(2, { cpu: '20' })], {}, 2],
  ])('%s', (_, objects, groups, left, flags = '') => {
    const { growth, notHelped } = reportOn(objects.flat(), parseFlags(flags));
    expect(Object.fromEntries(growth.map(({ group, nodes }) => [group, nodes]))).toEqual(groups);
    expect(notHelped.flatMap(({ pods }) => pods)).toHaveLength(left);
  });

  it('tells the pods that get no node from those that a group at zero may help', () => {
    const { detail, notHelped } = reportOn([
      statusMap({ small: [1, 0, 2], gpu: [0] }),
      ...full('small', '4'),
      ...waiting(2, { cpu: '3' }),
      ...waiting(1, { cpu: '20' }, 'huge'),
    ]);
    expect(plainText(detail)).toBe(
      '1 waiting pod gets no node. Whether a node comes for 1 other is unknown.',
    );
    expect(plainText(notHelped.find(({ isUnsure }) => !isUnsure).why)).toContain(
      'small grows to 2 nodes for other pods, against a limit of 2',
    );
  });
});

describe('a pending pod', () => {
  const event = (message) =>
    object('Event', 'e', {
      involvedObject: { kind: 'Pod', namespace: 'default', name: 'web-0' },
      reason: 'NotTriggerScaleUp',
      message: `pod didn't trigger scale-up: ${message}`,
    });
  const atZero = [statusMap({ small: [1], gpu: [0] }), ...full('small', '4')];
  const selecting = (pool) => waiting(1, { nodeSelector: { 'eks.amazonaws.com/nodegroup': pool } });
  const mismatch = event("1 node(s) didn't match Pod's node affinity/selector");

  it.each([
    [[twoGroups(), waiting(3, { cpu: '2' })], /^expected.*small grows from 1 to 3 nodes, for 3 waiting pods/],
    [
      [twoGroups([1], [1, 0, 1]), waiting(1, { cpu: '8' })],
      /^at-limit.*large has 1 node against a limit of 1/,
    ],
    [[twoGroups(), waiting(1, { cpu: '20' })], /^no-match.*large has only 16 CPU free/],
    [[twoGroups(), waiting(1, { priority: -50 })], /^ignored.*cutoff of -10, which is assumed/],
    [[twoGroups(), waiting(1), event('1 exceeded quota: "all", resources: cpu')], /^at-limit/],
    [[twoGroups(), waiting(1), event('2 not ready for scale-up')], /^failing/],
    [[atZero, selecting('gpu')], /^unknown.*eks-gpu-.* has no nodes/],
    [[atZero, selecting('gpu'), mismatch], /^failing.*eks-gpu-.* is at zero nodes/],
    [[atZero, selecting('smal'), mismatch], /^no-match/],
  ])('%#', (objects, words) => {
    const cluster = clusterOf(replicaSet, objects.flat());
    const { state, sentence } = autoscalerStateFor(
      contextOf(cluster),
      cluster.get('Pod', 'default', 'web-0'),
    );
    expect(`${state}: ${plainText(sentence)}`).toMatch(words);
  });
});

describe('a what-if that may have three new nodes', () => {
  const answer = (status, ...steps) => {
    const cluster = whollyRead(clusterOf(replicaSet, status, full('small', '4')));
    const { report } = finish(scenarioAnswer(contextOf(cluster), steps, { allowNewNodes: 3 }));
    return `${report.verdict}: ${plainText(report.headline)} ${plainText(report.detail)}`;
  };

  it.each([
    [statusMap({ small: [1, 0, 3] }), /^fits: Needs 2 more nodes; the cluster autoscaler may add them/],
    [statusMap({ small: [1, 0, 2] }), /^does-not-fit: Needs 2 more nodes\. 1 of the 2 pods would be left/],
    [statusMap({ small: [1, 0, 1] }), /^does-not-fit.*at its limit/],
    [statusMap({ small: [1] }, { health: 'Unhealthy' }), /^does-not-fit.*Unhealthy/],
    [statusMap({ other: [0] }), /^fits: Needs 2 more nodes\. Whether .* is unknown/],
  ])('%#', (status, words) => {
    expect(answer(status, apply(deployment('web', { replicas: 2, cpu: '3' })))).toMatch(words);
  });

  it('has the place in a full group of a node that it removes', () => {
    expect(answer(statusMap({ small: [1, 0, 1] }), onNodes('remove-nodes', 'small'))).toMatch(
      /^fits.*may add it/,
    );
  });
});
