import { poolKeyOf } from '../kube/devices';
import type { ObjectRef } from '../kube/object';
import type { PodSpec } from '../kube/pod-spec';
import { PROGRAM_FLAGS } from '../kube/program-flags';
import { claimNamesOf, isEvicted, isFinished, isTerminating } from './pod-state';
import { perRecord } from './records/per-record';
import type { EventRecord, Meta, MetricValueRecord, Owner, PodRecord, Records } from './records/records';

/** The names of the groups that records are filed in, so that common questions need no scan. */
export const group = {
  inNamespace: (kind: string, namespace: string) => `namespace ${kind} ${namespace}`,
  ownedBy: (kind: string, namespace: string, owner: { kind: string; name: string }) =>
    `owner ${kind} ${namespace} ${owner.kind} ${owner.name}`,
  about: (kind: string, { kind: subject, namespace, name }: ObjectRef) =>
    `about ${kind} ${subject} ${namespace} ${name}`,
  usingClaim: (namespace: string, claim: string) => `claim ${namespace} ${claim}`,
  /** The PersistentVolumes whose `claimRef` names this claim; with none, those that have no `claimRef`. */
  volumesFor: (claim?: { namespace?: string; name?: string }) =>
    claim ? `volumes ${claim.namespace} ${claim.name}` : 'volumes',
  attachedTo: (node: string) => `attached ${node}`,
  /** The ResourceSlices of one node; with '', those that are tied to none. */
  slicesOn: (node: string) => `slices ${node}`,
  inPool: (poolKey: string) => `pool ${poolKey}`,
  /** ResourceClaims that hold devices of a pool, and those that hold some for a pod. */
  allocatedFrom: (poolKey: string) => `allocated ${poolKey}`,
  reservedFor: (namespace: string, pod: string) => `reserved ${namespace} ${pod}`,
  unplaced: 'unplaced',
  nominated: 'nominated',
  starting: 'starting',
  terminatingOrEvicted: 'terminating or evicted',
  /** Unfinished pods of the programs whose flags are kept. */
  withProgramFlags: 'program flags',
  /** Residents whose affinity terms reach this namespace alone; with none, those whose terms may reach others. */
  withPodAffinity: (namespace?: string) => `affinity ${namespace ?? ''}`,
};

const namesNamespaces = (rules: PodSpec['podAffinity']): boolean =>
  [
    ...(rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map((each) => each.podAffinityTerm),
  ].some((term) => term?.namespaceSelector || term?.namespaces?.length);

const reachesOtherNamespaces = perRecord((spec: PodSpec) =>
  [spec.podAffinity, spec.podAntiAffinity].some(namesNamespaces),
);

/** The one namespace that a pod's affinity terms reach, or none if they may reach others. */
export const reachOf = ({ spec, namespace }: PodRecord): string | undefined =>
  reachesOtherNamespaces(spec) ? undefined : namespace;

function groupsOfPod(pod: PodRecord): string[] {
  const groups = [pod.labelGroup.key];
  if (isTerminating(pod) || isEvicted(pod)) groups.push(group.terminatingOrEvicted);
  if (isFinished(pod)) return groups;
  if (pod.annotations[PROGRAM_FLAGS]) groups.push(group.withProgramFlags);
  for (const claim of claimNamesOf(pod)) groups.push(group.usingClaim(pod.namespace, claim));
  if (!pod.nodeName) groups.push(group.unplaced);
  else if (pod.phase === 'Pending') groups.push(group.starting);
  if (!pod.nodeName && pod.nominatedNodeName) groups.push(group.nominated);
  if (pod.nodeName && (pod.spec.podAffinity || pod.spec.podAntiAffinity))
    groups.push(group.withPodAffinity(reachOf(pod)));
  return groups;
}

function groupsOfDeviceClaim({ kind, namespace, status }: Records['ResourceClaim']): string[] {
  const pools = new Set(status?.allocation?.devices?.results?.map(poolKeyOf));
  const pods = status?.reservedFor?.filter(({ resource }) => resource === 'pods') ?? [];
  return [
    group.inNamespace(kind, namespace),
    ...[...pools].map(group.allocatedFrom),
    ...pods.map(({ name }) => group.reservedFor(namespace, name)),
  ];
}

function groupsOfKind(record: Meta): string[] {
  switch (record.kind) {
    case 'Pod':
      return groupsOfPod(record as PodRecord);
    case 'Event':
    case 'MetricValue': {
      const { subject } = record as EventRecord | MetricValueRecord;
      return [group.inNamespace(record.kind, record.namespace), group.about(record.kind, subject)];
    }
    case 'PersistentVolume':
      return [group.volumesFor((record as Records['PersistentVolume']).spec?.claimRef)];
    case 'VolumeAttachment':
      return [group.attachedTo((record as Records['VolumeAttachment']).spec?.nodeName)];
    case 'ResourceSlice': {
      const { nodeName = '', driver, pool } = (record as Records['ResourceSlice']).spec;
      return [group.slicesOn(nodeName), group.inPool(poolKeyOf({ driver, pool: pool.name }))];
    }
    case 'ResourceClaim':
      return groupsOfDeviceClaim(record as Records['ResourceClaim']);
    default:
      return record.namespace ? [group.inNamespace(record.kind, record.namespace)] : [];
  }
}

/** Replicas share their owner, and a name that is made once is also hashed once. */
const podGroupsOf = perRecord((_: Owner) => new Map<string, string>());

/** `group.ownedBy` for a record that has this owner. */
export function groupOfOwned({ kind, namespace }: Meta, owner: Owner): string {
  if (kind !== 'Pod') return group.ownedBy(kind, namespace, owner);
  const byNamespace = podGroupsOf(owner);
  if (!byNamespace.has(namespace)) byNamespace.set(namespace, group.ownedBy(kind, namespace, owner));
  return byNamespace.get(namespace) as string;
}

export function groupsOf(record: Meta): string[] {
  const groups = groupsOfKind(record);
  if (record.owner) groups.push(groupOfOwned(record, record.owner));
  return groups;
}
