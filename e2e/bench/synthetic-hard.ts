import { DEFAULT_HISTORY_QUESTION, type UsageSummary } from '../../src/cluster/usage-history';
import { READ_KINDS } from '../../src/kube/built-in-kinds';
import { CREATED } from './synthetic-pods';

export const SHAPES = ['tidy', 'giant', 'budgets', 'preempt', 'pending', 'rules'] as const;
export type HardShape = (typeof SHAPES)[number];

export const ZONE = 'topology.kubernetes.io/zone';
const HOSTNAME = 'kubernetes.io/hostname';
const PODS_A_NODE = 20;
const PRIORITIES = { batch: 0, standard: 500, critical: 5000 };

interface Workload {
  name: string;
  namespace: string;
  replicas: number;
  milliCpu: number;
  priorityClassName?: keyof typeof PRIORITIES;
  rules?: object;
  hasBudget?: boolean;
  /** The scheduler's last word on its pods, which then have no node. */
  waitsFor?: string;
}

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: Math.ceil(count) }, (_, index) => make(index));

function rulesFor(index: number, app: string): object {
  const term = { labelSelector: { matchLabels: { app } }, topologyKey: index % 2 ? ZONE : HOSTNAME };
  return index % 2
    ? { topologySpreadConstraints: [{ ...term, maxSkew: 2, whenUnsatisfiable: 'DoNotSchedule' }] }
    : { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } };
}

/** The first that runs is always `team-0/app-0`, and the first that waits `team-0/waiting-0`. */
function workloadsOf(shape: HardShape, nodes: number, message: string): Workload[] {
  const namespaceOf = (index: number) => `team-${shape === 'budgets' ? 0 : index % 8}`;
  const replicas = shape === 'giant' ? PODS_A_NODE * nodes : 5;
  const running = times((PODS_A_NODE * nodes) / replicas, (index): Workload => {
    const name = `app-${index}`;
    const usual = { name, namespace: namespaceOf(index), replicas, milliCpu: 200 };
    if (shape === 'rules')
      return { ...usual, milliCpu: 50 + ((index * 37) % 300), rules: rulesFor(index, name) };
    if (shape !== 'preempt') return { ...usual, hasBudget: shape === 'giant' || shape === 'budgets' };
    const priorityClassName = (['batch', 'standard', 'critical'] as const)[index % 3];
    return { ...usual, milliCpu: 800, priorityClassName, hasBudget: true };
  });
  const owners = shape === 'pending' ? nodes / 2 : shape === 'preempt' ? nodes / 10 : 1;
  const waiting = times(owners, (index): Workload => {
    const usual = { name: `waiting-${index}`, namespace: namespaceOf(index), waitsFor: message };
    return shape === 'preempt'
      ? { ...usual, replicas: 5, milliCpu: 2000 + index, priorityClassName: 'critical' }
      : { ...usual, replicas: 10, milliCpu: (shape === 'pending' ? 12_100 : 17_000) + index };
  });
  return [...running, ...waiting];
}

/** In `pending`, the pods are equally old, and so take their turns by name. */
export const lastWaitingPod = (nodes: number): string =>
  workloadsOf('pending', nodes, 'waits')
    .flatMap(({ namespace, name, waitsFor }) => (waitsFor ? `${namespace}/${name}-7c9d-0` : []))
    .sort()
    .at(-1) ?? '';

function nodeOf(index: number) {
  const name = `node-${index}`;
  const labels = { [HOSTNAME]: name, [ZONE]: `zone-${index % 3}`, pool: `pool-${Math.floor(index / 3) % 3}` };
  const allocatable = { cpu: '16', memory: '64Gi', pods: '110' };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name,
      labels: { ...labels, 'eks.amazonaws.com/nodegroup': labels.pool },
      creationTimestamp: CREATED,
    },
    status: {
      allocatable,
      capacity: allocatable,
      conditions: [{ type: 'Ready', status: 'True' }],
      nodeInfo: { kubeletVersion: 'v1.34.3' },
    },
  };
}

function objectsOf(workload: Workload, nextNode: () => string): object[] {
  const { name, namespace, replicas, milliCpu, priorityClassName, rules, hasBudget, waitsFor } = workload;
  const requests = { cpu: `${milliCpu}m`, memory: '512Mi' };
  const spec = {
    containers: [{ name: 'main', image: 'shop:2', resources: { requests } }],
    priorityClassName,
    ...rules,
  };
  const uidOf = (own: string) => `${namespace}-${own}`;
  const metadataOf = (own: string, more?: object) => ({
    name: own,
    namespace,
    uid: uidOf(own),
    creationTimestamp: CREATED,
    ...more,
  });
  const ownedBy = (kind: string, owner: string) => [
    { apiVersion: 'apps/v1', kind, name: owner, uid: uidOf(owner), controller: true },
  ];
  const ready = waitsFor ? 0 : replicas;
  const controller = (kind: string, own: string, labels: object, ownerReferences?: object[]) => ({
    apiVersion: 'apps/v1',
    kind,
    metadata: metadataOf(own, {
      labels,
      ownerReferences,
      annotations: { 'deployment.kubernetes.io/revision': '1' },
    }),
    spec: { replicas, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    status: { replicas, updatedReplicas: replicas, readyReplicas: ready, availableReplicas: ready },
  });
  const set = `${name}-7c9d`;
  const labels = { app: name, 'pod-template-hash': '7c9d' };
  const refusal = { type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: waitsFor };
  const pods = times(replicas, (index) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: metadataOf(`${set}-${index}`, { labels, ownerReferences: ownedBy('ReplicaSet', set) }),
    spec: {
      ...spec,
      priority: PRIORITIES[priorityClassName ?? 'batch'],
      nodeName: waitsFor ? undefined : nextNode(),
    },
    status: waitsFor
      ? { phase: 'Pending', conditions: [refusal] }
      : { phase: 'Running', startTime: CREATED, conditions: [{ type: 'Ready', status: 'True' }] },
  }));
  const budget = {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name, namespace },
    spec: { maxUnavailable: 1, selector: { matchLabels: { app: name } } },
    status: {
      expectedPods: replicas,
      currentHealthy: replicas,
      desiredHealthy: replicas - 1,
      disruptionsAllowed: 1,
    },
  };
  const cpu = (key: string) => [
    { type: 'Resource', resource: { name: 'cpu', [key]: { type: 'Utilization', averageUtilization: 70 } } },
  ];
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name };
  const autoscaler = {
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    metadata: { name, namespace },
    spec: { scaleTargetRef, maxReplicas: 2 * replicas, metrics: cpu('target') },
    status: { currentReplicas: replicas, desiredReplicas: replicas, currentMetrics: cpu('current') },
  };
  return [
    controller('Deployment', name, { app: name }),
    controller('ReplicaSet', set, labels, ownedBy('Deployment', name)),
    ...pods,
    ...(hasBudget ? [budget] : []),
    ...(name.endsWith('0') && !waitsFor ? [autoscaler] : []),
  ];
}

/** Each workload uses half of the CPU that it requests. */
const usageOf = (workloads: readonly Workload[]): UsageSummary => ({
  ...DEFAULT_HISTORY_QUESTION,
  origin: 'snapshot',
  until: Date.parse(CREATED),
  gaps: [],
  workloads: workloads.map(({ name, namespace, milliCpu }) => ({
    workload: { kind: 'Deployment', namespace, name },
    containers: [
      { name: 'main', cpu: milliCpu / 2, memoryPeak: 2 ** 28, historyMs: DEFAULT_HISTORY_QUESTION.windowMs },
    ],
  })),
});

/**
 * The text of a snapshot with 20 running pods a node. The label `pool` divides the nodes in three, across three zones.
 * `isEarlier` gives the same cluster with a node more, before the waiting workloads came.
 */
export function hardCluster(
  shape: HardShape,
  nodes: number,
  { isEarlier = false, padding = '' } = {},
): string {
  const message = `0/${nodes} nodes are available:${padding} ${nodes} Insufficient cpu.`;
  const workloads = workloadsOf(shape, nodes, message).filter(({ waitsFor }) => !(waitsFor && isEarlier));
  let placed = 0;
  const items = [
    ...times(nodes + Number(isEarlier), nodeOf),
    ...Object.entries(PRIORITIES).map(([name, value]) => ({
      apiVersion: 'scheduling.k8s.io/v1',
      kind: 'PriorityClass',
      metadata: { name },
      value,
    })),
    ...workloads.flatMap((workload) => objectsOf(workload, () => `node-${placed++ % nodes}`)),
  ];
  const usage = usageOf(workloads.filter(({ waitsFor }) => !waitsFor));
  const bayplan = { format: 1, takenAt: CREATED, kinds: Object.keys(READ_KINDS), usage };
  return JSON.stringify({ apiVersion: 'v1', kind: 'List', bayplan, items });
}
