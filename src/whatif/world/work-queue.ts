import type { Owner, PodRecord } from '../../cluster/records/records';
import { refOf } from '../../cluster/relations';
import { type ObjectRef, refKey } from '../../kube/object';

/** A controller that has something to look at: on some nodes only, for a DaemonSet. */
interface Wakeup {
  controller: ObjectRef;
  nodes: Set<string> | undefined;
}

/** True if it did something. */
type FollowUp = () => Generator<void, boolean>;

/** What the controllers have yet to look at. They see only what the scenario disturbs. */
export class WorkQueue {
  /** Namespaces where a pod that was refused may now be admitted. */
  readonly namespacesToRetry = new Set<string>();
  /** One pod that has started for each ReplicaSet, since the controllers last looked. */
  readonly started = new Map<Owner, PodRecord>();
  /** Those that act only once all else is at rest, such as an installer between its turns. */
  readonly followUps = new Map<unknown, FollowUp>();
  private readonly wakeups = new Map<string, Wakeup>();
  /** By a controller's `refKey`: its pods that were taken from it, and that it has not yet seen go. */
  private readonly losses = new Map<string, PodRecord[]>();

  get isEmpty(): boolean {
    return this.wakeups.size + this.namespacesToRetry.size + this.started.size === 0;
  }

  get woken(): ObjectRef[] {
    return [...this.wakeups.values()].map(({ controller }) => controller);
  }

  wake(controller: ObjectRef, node?: string): void {
    const key = refKey(controller);
    const wakeup = this.wakeups.get(key);
    if (!wakeup)
      this.wakeups.set(key, { controller: refOf(controller), nodes: node ? new Set([node]) : undefined });
    else if (node) wakeup.nodes?.add(node);
    else wakeup.nodes = undefined;
  }

  wakeOwner({ owner, namespace, nodeName }: PodRecord): void {
    if (owner && owner.kind !== 'Node')
      this.wake({ kind: owner.kind, namespace, name: owner.name }, nodeName);
  }

  followUp(key: unknown, act: FollowUp): void {
    this.followUps.delete(key);
    this.followUps.set(key, act);
  }

  /** Runs follow-ups until one acts. The newest goes first, since an earlier one may be waiting for its work. */
  *runFollowUp(): Generator<void, boolean> {
    for (const act of [...this.followUps.values()].reverse()) if (yield* act()) return true;
    return false;
  }

  podStarted(pod: PodRecord): void {
    const { owner } = pod;
    if (owner?.kind === 'ReplicaSet') this.started.set(owner, pod);
    else if (owner?.kind === 'StatefulSet' || owner?.kind === 'DaemonSet') this.wakeOwner(pod);
  }

  podLost(pod: PodRecord, owner: Owner): void {
    const key = refKey({ ...owner, namespace: pod.namespace });
    if (!this.losses.get(key)?.push(pod)) this.losses.set(key, [pod]);
  }

  forgetLosses(controller: ObjectRef): void {
    this.losses.delete(refKey(controller));
  }

  /** Hands out each wakeup, those that are added meanwhile too, with the pods that its controller has lost. */
  *take(): Generator<[Wakeup, PodRecord[]]> {
    for (const [key, wakeup] of this.wakeups) {
      const lost = this.losses.get(key) ?? [];
      this.losses.delete(key);
      this.wakeups.delete(key);
      yield [wakeup, lost];
    }
  }

  /** Drops the work of a step that could not be played. */
  abandon(): void {
    this.wakeups.clear();
    this.followUps.clear();
    this.namespacesToRetry.clear();
  }
}
