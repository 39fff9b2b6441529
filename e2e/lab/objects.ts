import type { IPodSpec, ITaint } from 'kubernetes-models/v1';
import type { Manifest } from './api';
import { timestamp } from './kubelet';

type Strings = Record<string, string>;

export const ZONE = 'topology.kubernetes.io/zone';
export const HOSTNAME = 'kubernetes.io/hostname';

export const namespace = (name: string, labels?: Strings): Manifest => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels },
});

interface NodeOptions {
  cpu?: string;
  memory?: string;
  /** Further allocatable resources, such as `pods` or `nvidia.com/gpu`. */
  resources?: Strings;
  zone?: string;
  labels?: Strings;
  taints?: ITaint[];
  status?: object;
}

/** A ready node, of 4 CPU and 16 GiB unless told otherwise. */
export function node(name: string, options: NodeOptions = {}): Manifest {
  const { cpu = '4', memory = '16Gi', resources, zone, labels, taints, status } = options;
  const allocatable = { cpu, memory, pods: '110', 'ephemeral-storage': '100Gi', ...resources };
  const times = { lastHeartbeatTime: timestamp(), lastTransitionTime: timestamp() };
  const conditions = [
    { type: 'MemoryPressure', status: 'False', reason: 'KubeletHasSufficientMemory', ...times },
    { type: 'DiskPressure', status: 'False', reason: 'KubeletHasNoDiskPressure', ...times },
    { type: 'PIDPressure', status: 'False', reason: 'KubeletHasSufficientPID', ...times },
    { type: 'Ready', status: 'True', reason: 'KubeletReady', ...times },
  ];
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name,
      labels: { [HOSTNAME]: name, 'kubernetes.io/os': 'linux', ...(zone && { [ZONE]: zone }), ...labels },
    },
    spec: { taints },
    status: { capacity: allocatable, allocatable, conditions, ...status },
  };
}

export interface PodOptions {
  namespace?: string;
  labels?: Strings;
  /** Of the pod, or of a workload's template. */
  annotations?: Strings;
  /** Its tag may name a behaviour of the kubelet stand-in, as in `web:crash-loop`. */
  image?: string;
  requests?: Strings;
  limits?: Strings;
  podSpec?: Partial<IPodSpec>;
}

function template(name: string, options: PodOptions) {
  const { labels, annotations, image = `registry.example/${name}:1`, requests, limits, podSpec } = options;
  return {
    metadata: { labels: { app: name, ...labels }, annotations },
    spec: { containers: [{ name: 'main', image, resources: { requests, limits } }], ...podSpec },
  };
}

export function pod(name: string, options: PodOptions = {}): Manifest {
  const { metadata, spec } = template(name, options);
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: options.namespace, ...metadata },
    spec,
  };
}

export interface WorkloadOptions extends PodOptions {
  replicas?: number;
  /** Further fields of the workload's own spec. */
  spec?: object;
}

const workload =
  (kind: string) =>
  (name: string, options: WorkloadOptions = {}): Manifest => ({
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace: options.namespace, labels: { app: name } },
    spec: {
      replicas: options.replicas,
      selector: { matchLabels: { app: name } },
      template: template(name, options),
      ...options.spec,
    },
  });

export const deployment = workload('Deployment');
export const replicaSet = workload('ReplicaSet');
export const statefulSet = workload('StatefulSet');
export const daemonSet = workload('DaemonSet');

export const job = (name: string, options: WorkloadOptions = {}): Manifest => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name, namespace: options.namespace },
  spec: {
    template: template(name, { ...options, podSpec: { restartPolicy: 'Never', ...options.podSpec } }),
    ...options.spec,
  },
});

/** An HPA for the Deployment of the same name, unless `spec` has another `scaleTargetRef`. */
export const autoscaler = (name: string, spec: object, namespace?: string): Manifest => ({
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  metadata: { name, namespace },
  spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name }, maxReplicas: 10, ...spec },
});

export const disruptionBudget = (name: string, spec: object, namespace?: string): Manifest => ({
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  metadata: { name, namespace },
  spec: { selector: { matchLabels: { app: name } }, ...spec },
});

export const priorityClass = (name: string, value: number, fields?: object): Manifest => ({
  apiVersion: 'scheduling.k8s.io/v1',
  kind: 'PriorityClass',
  metadata: { name },
  value,
  ...fields,
});

/** A role and its binding for one of the lab's users: in one namespace, or else in the whole cluster. */
export function grant(user: string, rules: object[], namespace?: string): Manifest[] {
  const apiGroup = 'rbac.authorization.k8s.io';
  const kind = namespace ? 'Role' : 'ClusterRole';
  const common = { apiVersion: `${apiGroup}/v1`, metadata: { name: user, namespace } };
  const subjects = [{ apiGroup, kind: 'User', name: user }];
  return [
    { ...common, kind, rules },
    { ...common, kind: `${kind}Binding`, roleRef: { apiGroup, kind, name: user }, subjects },
  ];
}

/** Defines a kind that accepts any fields. `version` adds to its one version, such as `subresources`. */
export function customResourceDefinition(
  apiVersion: string,
  kind: string,
  { plural = `${kind.toLowerCase()}s`, scope = 'Namespaced', version = {} } = {},
): Manifest {
  const [group, name] = apiVersion.split('/');
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, schema, ...version }],
    },
  };
}
