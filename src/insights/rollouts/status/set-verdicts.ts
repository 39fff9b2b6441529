import { isActive, isReady } from '../../../cluster/pod-state';
import type { PodRecord, Records } from '../../../cluster/records/records';
import { countOf, plural } from '../../../kube/format';
import { releaseFields, releaseFor } from '../../../planning/fixes/holds';
import { ordinalOf, partitionOf } from '../../../whatif/controllers/stateful-set';
import type { InsightContext } from '../../context';
import { deleteCommand, patchCommand } from '../../pending/fixes/fix-command';
import { kubectl } from '../../text/command';
import { code, joined, link, listed, say } from '../../text/sentence';
import type { UnsettledWorkload } from './pods-by-revision';
import { rejectionTrouble } from './rejections';
import {
  describeServing,
  plainVerdict,
  revisionName,
  rollingVerdict,
  shortVerdict,
  troubledVerdict,
} from './shared-verdicts';
import { creationTrouble, podTrouble, terminationTrouble, worstOf } from './trouble';
import type { RolloutVerdict, Trouble } from './verdict';

type StatefulSet = Records['StatefulSet'];

/** Pods below the partition keep the old revision, even when they are deleted. */
const isBelowPartition = (set: StatefulSet, pod: PodRecord): boolean =>
  ordinalOf(pod) < (set.spec.ordinals?.start ?? 0) + partitionOf(set);

/** These controllers replace a pod in its place, so one that will not go holds up its successor. */
function troubleOf(context: InsightContext, subject: UnsettledWorkload): Trouble | undefined {
  const { newPods, oldPods } = subject;
  return worstOf(
    podTrouble(context, newPods, { leaving: oldPods }),
    terminationTrouble(context, [...newPods, ...oldPods]),
    rejectionTrouble(context, subject),
    creationTrouble(context, subject),
    podTrouble(context, oldPods, { noun: 'old pod' }),
  );
}

function onDeleteVerdict(
  context: InsightContext,
  subject: UnsettledWorkload,
  trouble: Trouble | undefined,
): RolloutVerdict {
  const { workload, oldPods, counts } = subject;
  const next = oldPods.filter(isActive).sort((a, b) => ordinalOf(b) - ordinalOf(a))[0];
  return {
    state: trouble && !trouble.passing ? (counts.ready === 0 ? 'down' : 'degraded') : 'held',
    trouble,
    explain: () => ({
      headline: say`${link(workload)} waits for its pods to be deleted by hand.`,
      cause: joined([
        trouble?.describe('pod'),
        say`With ${code('OnDelete')}, a pod moves to ${revisionName(subject)} only when it is deleted: ${counts.updated} of ${counts.desired} ${plural(counts.updated, 'has', 'have')} so far.`,
      ]),
      serving: describeServing(subject),
      remedy: next && {
        text: 'Update the next pod:',
        command: deleteCommand(context, [next]),
      },
    }),
  };
}

function partitionVerdict(context: InsightContext, subject: UnsettledWorkload): RolloutVerdict {
  const { counts } = subject;
  const set = subject.workload as StatefulSet;
  const patch = JSON.stringify({ spec: { updateStrategy: { rollingUpdate: { partition: 0 } } } });
  const kept = counts.total - counts.updated;
  return plainVerdict('held', () => ({
    headline: say`${link(set)} is held at partition ${partitionOf(set)}.`,
    cause: say`${counts.updated} of ${countOf(counts.desired, 'pod')} ${plural(counts.updated, 'runs', 'run')} ${revisionName(subject)}. The ${countOf(kept, 'pod')} below partition ${partitionOf(set)} ${plural(kept, 'stays', 'stay')} behind until it is lowered, although kubectl calls the rollout complete.`,
    serving: describeServing(subject),
    remedy: {
      text: 'Roll out to the rest:',
      editsSpec: true,
      command: kubectl(context, set.namespace, 'patch', `statefulset/${set.name}`, '-p', patch),
    },
  }));
}

/** In order, a StatefulSet replaces nothing while a pod is unready, not even that pod. */
function wedgedVerdict(context: InsightContext, subject: UnsettledWorkload): RolloutVerdict | undefined {
  const set = subject.workload as StatefulSet;
  if (set.spec.podManagementPolicy === 'Parallel') return undefined;
  const broken = subject.oldPods.filter(
    (pod) => isActive(pod) && !isReady(pod) && !isBelowPartition(set, pod),
  );
  const trouble = podTrouble(context, broken);
  if (!trouble || trouble.passing) return undefined;
  const { counts } = subject;
  const release = releaseFor(context.cluster, set, trouble.pods);
  const patch = release && patchCommand(context, { target: set, patch: { spec: releaseFields(release) } });
  return troubledVerdict('stuck', trouble, () => ({
    headline: say`${link(set)} is stuck on a broken pod of an earlier revision.`,
    cause: say`${listed(trouble.pods.map((pod) => link(pod)))} will never move to ${revisionName(subject)} unless deleted: a StatefulSet waits for a pod to be ready before it replaces it, even after an undo. ${trouble.describe('pod')}`,
    serving: say`${counts.ready} of ${countOf(counts.desired, 'pod')} still ${plural(counts.ready, 'serves', 'serve')}.`,
    remedy: {
      text: `Delete the ${plural(trouble.pods.length, 'pod')}, to be made again from ${revisionName(subject)}:`,
      command: [patch, deleteCommand(context, trouble.pods)].filter(Boolean).join(' && '),
    },
  }));
}

export function statefulSetVerdict(context: InsightContext, subject: UnsettledWorkload): RolloutVerdict {
  const { counts } = subject;
  const set = subject.workload as StatefulSet;
  const trouble = troubleOf(context, subject);
  const isOnDelete = set.spec.updateStrategy?.type === 'OnDelete';
  const hasOldPods = subject.podsKnown ? subject.oldPods.length > 0 : counts.total > counts.updated;
  const hasMoved = isOnDelete || set.status?.currentRevision === set.status?.updateRevision;
  if (!hasOldPods && hasMoved) return shortVerdict(subject, trouble);
  if (isOnDelete) return onDeleteVerdict(context, subject, trouble);
  const partition = partitionOf(set);
  const isHeld =
    partition > 0 && counts.updated >= counts.desired - partition && counts.ready >= counts.desired;
  if (isHeld) return partitionVerdict(context, subject);
  return wedgedVerdict(context, subject) ?? rollingVerdict(subject, trouble);
}

const hasRun = ({ phase, containerStates }: PodRecord): boolean =>
  phase === 'Running' || containerStates.some(({ restarts }) => restarts > 0);

export function daemonSetVerdict(context: InsightContext, subject: UnsettledWorkload): RolloutVerdict {
  const { counts } = subject;
  const set = subject.workload as Records['DaemonSet'];
  const trouble = troubleOf(context, subject);
  const hasOldPods = counts.total > counts.updated || subject.oldPods.length > 0;
  if (hasOldPods && set.spec.updateStrategy?.type === 'OnDelete')
    return onDeleteVerdict(context, subject, trouble);
  // A DaemonSet does not record that a rollout finished. With no old pod left it has, unless no new one ever ran.
  const neverWorked = counts.ready === 0 && subject.revisions.length > 1 && !subject.newPods.some(hasRun);
  return hasOldPods || neverWorked ? rollingVerdict(subject, trouble) : shortVerdict(subject, trouble);
}
