import type { IPodTemplateSpec } from 'kubernetes-models/v1';
import { parseMillis } from './quantity';
import { compareText, newTable, type Table } from './table';

/** The labels by which a controller tells its revisions apart. */
const REVISION_LABELS = [
  'pod-template-hash',
  'controller-revision-hash',
  'pod-template-generation',
  'rollouts-pod-template-hash',
];

/** What the API server fills in, by the name of the parent field and the field. */
const DEFAULTS = new Map<string, unknown>([
  ['spec.restartPolicy', 'Always'],
  ['spec.dnsPolicy', 'ClusterFirst'],
  ['spec.schedulerName', 'default-scheduler'],
  ['spec.terminationGracePeriodSeconds', 30],
  ['spec.volumeMode', 'Filesystem'],
  ['container.terminationMessagePath', '/dev/termination-log'],
  ['container.terminationMessagePolicy', 'File'],
  ['ports.protocol', 'TCP'],
  ['probe.timeoutSeconds', 1],
  ['probe.periodSeconds', 10],
  ['probe.successThreshold', 1],
  ['probe.failureThreshold', 3],
  ['httpGet.path', '/'],
  ['httpGet.scheme', 'HTTP'],
  ['fieldRef.apiVersion', 'v1'],
  ['resourceFieldRef.divisor', parseMillis('0')],
  ['iscsi.iscsiInterface', 'default'],
  ['rbd.pool', 'rbd'],
  ['rbd.user', 'admin'],
  ['rbd.keyring', '/etc/ceph/keyring'],
  ['azureDisk.cachingMode', 'ReadWrite'],
  ['azureDisk.fsType', 'ext4'],
  ['azureDisk.kind', 'Shared'],
  ['serviceAccountToken.expirationSeconds', 3600],
  ...['configMap', 'secret', 'downwardAPI', 'projected'].map((v) => [`${v}.defaultMode`, 0o644] as const),
]);

/** The server stores these only when they are not zero or false. */
const DROPPED_AT_ZERO =
  /^(readOnly|hostNetwork|hostPID|hostIPC|stdin|stdinOnce|tty|hostPort|partition|(initialDelay|timeout|period)Seconds|(success|failure)Threshold)$/;
/** Empty means the same as absent for these, unlike for a selector. */
const DROPPED_WHEN_EMPTY =
  /^(metadata|labels|annotations|nodeSelector|resources|requests|limits|securityContext|emptyDir|matchLabels|volumeAttributes)$/;
/** Their keys are the user's, and an empty value counts. */
const FREE_MAP = /^(labels|annotations|nodeSelector|matchLabels|volumeAttributes)$/;
const QUANTITY_MAP = /^(requests|limits|overhead)$/;

const isObject = (value: unknown): value is Table<unknown> => typeof value === 'object' && value !== null;

function defaultPullPolicy(image: unknown): string {
  const [name = '', digest] = String(image).split('@');
  const tag = /:([^:/]+)$/.exec(name)?.[1];
  return tag === 'latest' || (!tag && !digest) ? 'Always' : 'IfNotPresent';
}

function roleOf(field: string): string {
  if (field === 'containers' || field === 'initContainers') return 'container';
  return field.endsWith('Probe') ? 'probe' : field;
}

function isImplied(role: string, field: string, value: unknown, parent: Table<unknown>): boolean {
  if (FREE_MAP.test(role) || QUANTITY_MAP.test(role)) return false;
  if (Array.isArray(value)) return value.length === 0;
  if (isObject(value)) return Object.keys(value).length === 0 && DROPPED_WHEN_EMPTY.test(field);
  if (field === 'imagePullPolicy') return value === defaultPullPolicy(parent.image);
  if (!value && (value === '' || DROPPED_AT_ZERO.test(field))) return true;
  return DEFAULTS.get(`${role}.${field}`) === value;
}

function amountOf(quantity: unknown): unknown {
  try {
    return parseMillis(quantity as string);
  } catch {
    return quantity;
  }
}

function canonical(value: unknown, role: string): unknown {
  if (Array.isArray(value)) return value.map((item) => canonical(item, role));
  if (!isObject(value)) return value;
  const fields = newTable<unknown>();
  for (const field of Object.keys(value).sort(compareText)) {
    if (value[field] === null || value[field] === undefined) continue;
    const isQuantity =
      QUANTITY_MAP.test(role) || /^(emptyDir\.sizeLimit|resourceFieldRef\.divisor)$/.test(`${role}.${field}`);
    const inner = isQuantity ? amountOf(value[field]) : canonical(value[field], roleOf(field));
    if (!isImplied(role, field, inner, value)) fields[field] = inner;
  }
  return fields;
}

/** The template as its author would know it: without revision labels, or the old alias of the service account. */
export function withoutControllerMarks({ metadata, spec }: IPodTemplateSpec): IPodTemplateSpec {
  const { creationTimestamp: _, ...kept } = metadata ?? {};
  const labels = Object.entries(kept.labels ?? {}).filter(([key]) => !REVISION_LABELS.includes(key));
  const { serviceAccount, ...rest } = spec ?? { containers: [] };
  return {
    metadata: { ...kept, ...(kept.labels && { labels: Object.fromEntries(labels) }) },
    spec: {
      ...rest,
      ...(serviceAccount && !rest.serviceAccountName && { serviceAccountName: serviceAccount }),
    },
  };
}

/** Equal for two templates that the API server would store alike: defaults, key order and `0.5` for `500m` aside. */
export const templateFingerprint = (template: IPodTemplateSpec): string =>
  JSON.stringify(canonical(withoutControllerMarks(template), 'template'));

/** Whether going from one to the other starts no rollout. */
export const sameTemplate = (a: IPodTemplateSpec, b: IPodTemplateSpec): boolean =>
  templateFingerprint(a) === templateFingerprint(b);
