import type { Cluster } from '../../cluster/cluster';
import { isFinished, isHealthy, isTerminating } from '../../cluster/pod-state';
import type { PodRecord, Records } from '../../cluster/records/records';
import { statefulSetBounds } from '../../kube/rollout-bounds';
import type { Refusal } from '../result';
import type { ControllerContext } from './context';
import type { KnownMembers, Members } from './known-members';
import { replicasOf } from './replica-set';
import { labelOf, latestRevision, REVISION_LABEL, revisionLabelOn } from './revisions';
import { ensureClaim } from './volumes';

export type StatefulSet = Records['StatefulSet'];

export const ordinalOf = ({ name }: PodRecord): number => Number(name.slice(name.lastIndexOf('-') + 1));

export const firstOrdinal = ({ spec }: StatefulSet): number => spec.ordinals?.start ?? 0;

export const partitionOf = ({ spec }: StatefulSet): number =>
  spec.updateStrategy?.type === 'OnDelete' ? 0 : (spec.updateStrategy?.rollingUpdate?.partition ?? 0);

export const claimsOf = (set: StatefulSet, podName: string) =>
  (set.spec.volumeClaimTemplates ?? []).map((template) => {
    const volume = template.metadata?.name ?? '';
    return { template, volume, name: `${volume}-${podName}` };
  });

/** A label holds 63 characters, and this one is the set's name, a dash and a hash of usually 10. */
const LONGEST_NAME = 52;
const NAME_TOO_LONG: Refusal = {
  code: 'invalid',
  message: `the StatefulSet's name is longer than ${LONGEST_NAME} characters, so its pods' label ${REVISION_LABEL} passes the 63 that a label may have`,
};

/** Creates the claims and the pod for one ordinal. Below the partition, it keeps the old template. */
export function createMember(
  context: ControllerContext,
  set: StatefulSet,
  ordinal: number,
): Refusal | undefined {
  const { cluster } = context;
  const { namespace } = set;
  // A set that has made pods before has a hash that is short enough.
  if (set.name.length > LONGEST_NAME && !set.status?.replicas && cluster.ownedBy('Pod', set).length === 0)
    return NAME_TOO_LONG;
  const isHeld = ordinal < firstOrdinal(set) + partitionOf(set);
  const held = isHeld
    ? cluster.ownedBy('ControllerRevision', set).find(({ name }) => name === set.status?.currentRevision)
    : undefined;
  const revision = held ?? latestRevision(context, set);
  const template = context.admission.templateFor(set, { [REVISION_LABEL]: labelOf(revision) }, revision);
  const name = `${set.name}-${ordinal}`;
  const claims = claimsOf(set, name);
  for (const claim of claims) {
    const refusal = ensureClaim(context, { namespace, name: claim.name }, claim.template);
    if (refusal) return refusal;
  }
  const identity = {
    'statefulset.kubernetes.io/pod-name': name,
    'apps.kubernetes.io/pod-index': String(ordinal),
  };
  const metadata = { name, namespace, labels: { ...template.pod.labels, ...identity } };
  const { labels, labelGroup } = cluster.read({ kind: 'Pod', metadata }) as PodRecord;
  const volumes = [
    ...claims.map((claim) => ({ name: claim.volume, persistentVolumeClaim: { claimName: claim.name } })),
    ...template.pod.spec.volumes.filter((own) => !claims.some(({ volume }) => volume === own.name)),
  ];
  const spec = claims.length > 0 ? { ...template.pod.spec, volumes } : template.pod.spec;
  return context.podControl.create(template, { name, labels, labelGroup, spec });
}

/** How many of its ordinals have no pod. While it works, its shortfall is only a bound on this. */
export function missingOrdinals(cluster: Cluster, set: StatefulSet): number {
  const [start, end] = [firstOrdinal(set), firstOrdinal(set) + replicasOf(set)];
  const ordinals = cluster.ownedBy('Pod', set).map(ordinalOf);
  return replicasOf(set) - ordinals.filter((ordinal) => ordinal >= start && ordinal < end).length;
}

/** False if the controller has to wait before it does anything else. */
function* fill(
  context: ControllerContext,
  set: StatefulSet,
  end: number,
  isOrdered: boolean,
  known: Members,
): Generator<void, boolean> {
  const at = (ordinal: number) => context.cluster.get('Pod', set.namespace, `${set.name}-${ordinal}`);
  let refused = 0;
  for (
    let ordinal = known.nextInDoubt(firstOrdinal(set));
    ordinal < end;
    ordinal = known.nextInDoubt(ordinal + 1)
  ) {
    const found = at(ordinal);
    if (found && !isFinished(found) && isHealthy(found)) {
      known.markHealthy(ordinal);
      continue;
    }
    if (found && isFinished(found)) context.cluster.remove('Pod', found.key);
    const refusal = at(ordinal) ? undefined : createMember(context, set, ordinal);
    if (isOrdered && !isHealthy(at(ordinal))) {
      context.recorder.shortfall(set, end - ordinal, refusal);
      return false;
    }
    if (refusal) context.recorder.shortfall(set, ++refused, refusal);
    if (!found) yield;
  }
  return refused === 0;
}

function scaleAway(context: ControllerContext, set: StatefulSet, pod: PodRecord): void {
  context.api.removePod(pod, 'scaled-down');
  if (set.spec.persistentVolumeClaimRetentionPolicy?.whenScaled !== 'Delete') return;
  for (const { name } of claimsOf(set, pod.name))
    context.cluster.remove('PersistentVolumeClaim', `${set.namespace}/${name}`);
}

/** Nothing where the controller ignores the field. A server that has stored it has its feature gate on. */
function maxUnavailableOf({ behaviours }: Cluster, set: StatefulSet): number | undefined {
  const strategy = set.spec.updateStrategy;
  if (!behaviours.statefulSetMaxUnavailable && !strategy?.rollingUpdate?.maxUnavailable) return undefined;
  return statefulSetBounds(strategy, replicasOf(set)).unavailable;
}

function updatableOf(set: StatefulSet, members: PodRecord[]): PodRecord[] {
  if (set.spec.updateStrategy?.type === 'OnDelete') return [];
  return members.filter((pod) => ordinalOf(pod) >= firstOrdinal(set) + partitionOf(set));
}

/** The pods to delete for an update now. `members` come highest ordinal first. */
function nextToRoll(cluster: Cluster, set: StatefulSet, members: PodRecord[], latest: string): PodRecord[] {
  const isOld = (pod: PodRecord) => revisionLabelOn(pod) !== latest && !isTerminating(pod);
  const updatable = updatableOf(set, members);
  const maxUnavailable = maxUnavailableOf(cluster, set);
  if (maxUnavailable === undefined) {
    const first = updatable.find((pod) => isOld(pod) || !isHealthy(pod));
    return first && isOld(first) ? [first] : [];
  }
  const unavailable = replicasOf(set) - members.filter(isHealthy).length;
  const room = Math.max(0, maxUnavailable - unavailable);
  const old = updatable.filter(isOld);
  const broken = cluster.behaviours.brokenMembersRollFirst ? old.filter((pod) => !isHealthy(pod)) : [];
  return [...broken, ...old.filter((pod) => !broken.includes(pod)).slice(0, room)];
}

/** Goes on from where the set was last whole, if each pod that has changed since is healthy and up to date. */
function resume(
  context: ControllerContext,
  { set, whole }: Members,
  isMember: (pod: PodRecord) => boolean,
): boolean {
  if (!whole) return false;
  const { cluster } = context;
  const { revision, old, changed } = whole;
  for (const name of changed) {
    const pod = cluster.get('Pod', set.namespace, name);
    if (pod && !(isMember(pod) && isHealthy(pod) && revisionLabelOn(pod) === revision)) return false;
    changed.delete(name);
  }
  if (labelOf(latestRevision(context, set)) !== revision) return false;
  if (old.length === 0) return true;
  const isGone = (pod: PodRecord) => cluster.get('Pod', pod.namespace, pod.name) !== pod;
  old.length = old.findLastIndex((pod) => !isGone(pod)) + 1;
  const next = old.slice(Math.max(0, old.length - (maxUnavailableOf(cluster, set) ?? 1))).reverse();
  if (next.length === 0 || next.some(isGone)) return false;
  for (const pod of next) context.api.removePod(pod, 'rolled');
  return true;
}

export function* syncStatefulSet(
  context: ControllerContext,
  set: StatefulSet,
  all: KnownMembers,
): Generator<void> {
  const isOrdered = set.spec.podManagementPolicy !== 'Parallel';
  const [start, end] = [firstOrdinal(set), firstOrdinal(set) + replicasOf(set)];
  const known = all.of(set, start);
  if (!(yield* fill(context, set, end, isOrdered, known))) return;

  const isMember = (pod: PodRecord) => ordinalOf(pod) >= start && ordinalOf(pod) < end;
  if (resume(context, known, isMember)) return;
  known.whole = undefined;
  const pods = context.cluster.ownedBy('Pod', set).sort((a, b) => ordinalOf(b) - ordinalOf(a));
  const firstUnhealthy = pods.findLast((pod) => !isHealthy(pod));
  for (const pod of pods.filter((each) => !isMember(each))) {
    if (isOrdered && (isTerminating(pod) || (!isHealthy(pod) && pod !== firstUnhealthy))) return;
    if (!isTerminating(pod)) scaleAway(context, set, pod);
    if (isOrdered && context.cluster.get('Pod', pod.namespace, pod.name)) return;
  }

  const latest = labelOf(latestRevision(context, set));
  const members = pods.filter(isMember);
  const isOld = (pod: PodRecord) => revisionLabelOn(pod) !== latest;
  const areHealthy = members.every(isHealthy);
  if (areHealthy && members.length === pods.length && members.length === replicasOf(set))
    known.whole = {
      revision: latest,
      old: updatableOf(set, members).filter(isOld).reverse(),
      changed: new Set(),
    };
  if (areHealthy && !members.some(isOld) && set.status?.currentRevision !== latest)
    context.cluster.put({
      ...set,
      status: { replicas: members.length, ...set.status, currentRevision: latest },
    });
  for (const pod of nextToRoll(context.cluster, set, members, latest)) context.api.removePod(pod, 'rolled');
}
