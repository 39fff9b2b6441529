import { AUTOSCALER_STATUS_CONFIG_MAP } from '../kube/object';

/** One kind that is read from the API. The proxy's allowlist and the ClusterRole follow from these. */
export interface Resource {
  /** The `kindId`. */
  kind: string;
  /** '' for the core group. */
  group: string;
  /** The first of these that the server has is read. */
  versions: readonly string[];
  plural: string;
  namespaced: boolean;
  follow: 'watch' | 'poll';
  fieldSelector?: string;
  /** Comes with an add-on, so a cluster or a dump without it lacks nothing. */
  optional?: boolean;
  /** The one object of the kind that is read, by name. No list is asked for. */
  only?: { namespace: string; name: string };
}

const inCluster = (kind: string, group: string, plural: string, rest?: Partial<Resource>): Resource => ({
  kind,
  group,
  versions: ['v1'],
  plural,
  namespaced: false,
  follow: 'watch',
  ...rest,
});

const inNamespace: typeof inCluster = (kind, group, plural, rest) =>
  inCluster(kind, group, plural, { namespaced: true, ...rest });

const KARPENTER = { versions: ['v1', 'v1beta1'], optional: true };

/** In the order of loading: nodes first, so that there is something to draw. */
export const RESOURCES: readonly Resource[] = [
  inCluster('Node', '', 'nodes'),
  inNamespace('Pod', '', 'pods'),
  inCluster('Namespace', '', 'namespaces'),
  inNamespace('Deployment', 'apps', 'deployments'),
  inNamespace('ReplicaSet', 'apps', 'replicasets'),
  inNamespace('StatefulSet', 'apps', 'statefulsets'),
  inNamespace('DaemonSet', 'apps', 'daemonsets'),
  inNamespace('ControllerRevision', 'apps', 'controllerrevisions'),
  inNamespace('ReplicationController', '', 'replicationcontrollers'),
  inNamespace('Job', 'batch', 'jobs'),
  inNamespace('CronJob', 'batch', 'cronjobs', { versions: ['v1', 'v1beta1'] }),
  inNamespace('HorizontalPodAutoscaler', 'autoscaling', 'horizontalpodautoscalers', {
    versions: ['v2', 'v2beta2', 'v1'],
  }),
  inNamespace('PodDisruptionBudget', 'policy', 'poddisruptionbudgets', { versions: ['v1', 'v1beta1'] }),
  inNamespace('Event', '', 'events', { fieldSelector: 'type=Warning' }),
  inNamespace('Service', '', 'services'),
  inNamespace('LimitRange', '', 'limitranges'),
  inNamespace('ResourceQuota', '', 'resourcequotas'),
  inCluster('PersistentVolume', '', 'persistentvolumes'),
  inNamespace('PersistentVolumeClaim', '', 'persistentvolumeclaims'),
  inCluster('PriorityClass', 'scheduling.k8s.io', 'priorityclasses'),
  inCluster('RuntimeClass', 'node.k8s.io', 'runtimeclasses'),
  inCluster('StorageClass', 'storage.k8s.io', 'storageclasses'),
  inCluster('CSINode', 'storage.k8s.io', 'csinodes'),
  inCluster('CSIDriver', 'storage.k8s.io', 'csidrivers'),
  inNamespace('CSIStorageCapacity', 'storage.k8s.io', 'csistoragecapacities', {
    versions: ['v1', 'v1beta1'],
  }),
  inCluster('VolumeAttachment', 'storage.k8s.io', 'volumeattachments'),
  inCluster('MutatingWebhookConfiguration', 'admissionregistration.k8s.io', 'mutatingwebhookconfigurations'),
  inNamespace('ScaledObject.keda.sh', 'keda.sh', 'scaledobjects', { versions: ['v1alpha1'], optional: true }),
  inNamespace('Rollout.argoproj.io', 'argoproj.io', 'rollouts', { versions: ['v1alpha1'], optional: true }),
  inCluster('NodePool.karpenter.sh', 'karpenter.sh', 'nodepools', KARPENTER),
  inCluster('NodeClaim.karpenter.sh', 'karpenter.sh', 'nodeclaims', KARPENTER),
  inNamespace('ConfigMap', '', 'configmaps', {
    follow: 'poll',
    optional: true,
    only: { namespace: 'kube-system', name: AUTOSCALER_STATUS_CONFIG_MAP },
  }),
  inCluster('NodeMetrics', 'metrics.k8s.io', 'nodes', {
    versions: ['v1beta1'],
    follow: 'poll',
    optional: true,
  }),
];

/** Read only for the object on screen. */
export const POD_METRICS = inNamespace('PodMetrics', 'metrics.k8s.io', 'pods', {
  versions: ['v1beta1'],
  follow: 'poll',
  optional: true,
});
export const CUSTOM_METRICS = { group: 'custom.metrics.k8s.io', versions: ['v1beta2', 'v1beta1'] };
export const EXTERNAL_METRICS = { group: 'external.metrics.k8s.io', versions: ['v1beta1'] };

/** The kinds that `Source.read` feeds. */
export const ON_DEMAND_KINDS = ['PodMetrics', 'MetricValue', 'ExternalMetricValue', 'Scale'];

export const apiVersionOf = (group: string, version: string): string =>
  group ? `${group}/${version}` : version;

export const apiPath = (apiVersion: string): string =>
  apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;

/** A name as one part of a path. It cannot be `.` or `..`. */
const SEGMENT = '[^/.][^/]*';
const literal = (text: string): string => text.replaceAll('.', '\\.');

const groupPattern = ({ group, versions }: Pick<Resource, 'group' | 'versions'>): string =>
  apiPath(apiVersionOf(literal(group), `(${versions.join('|')})`));

const listPattern = (resource: Resource): string =>
  `${groupPattern(resource)}${resource.namespaced ? `(/namespaces/${SEGMENT})?` : ''}/${resource.plural}${resource.only ? `/${resource.only.name}` : ''}`;

/** Every path that the live source asks for, as anchored expressions with no commas, for `--accept-paths`. */
export const READ_PATHS: readonly string[] = [
  '/version',
  '/api(/v1)?',
  `/apis(/${SEGMENT}/${SEGMENT})?`,
  ...RESOURCES.map(listPattern),
  `${listPattern(POD_METRICS)}(/${SEGMENT})?`,
  `${groupPattern(CUSTOM_METRICS)}/namespaces/${SEGMENT}/${SEGMENT}/${SEGMENT}(/${SEGMENT})?`,
  `${groupPattern(EXTERNAL_METRICS)}/namespaces/${SEGMENT}/${SEGMENT}`,
  `/api/v1/namespaces/${SEGMENT}/replicationcontrollers/${SEGMENT}/scale`,
  `/apis/${SEGMENT}/${SEGMENT}/namespaces/${SEGMENT}/${SEGMENT}/${SEGMENT}/scale`,
].map((pattern) => `^${pattern}$`);
