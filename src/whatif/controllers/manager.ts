import { isWhole } from '../../cluster/coverage';
import type { Meta, PodRecord, Records } from '../../cluster/records/records';
import { refKey } from '../../kube/object';
import type { ControllerContext } from './context';
import type { DaemonRollouts } from './daemon-rollout';
import { syncDaemonSet } from './daemon-set';
import { syncDeployment } from './deployment';
import { missingPods, POD_CONTROLLERS } from './desired-pods';
import { syncJob } from './job';
import { KnownMembers } from './known-members';
import { syncReplicaSet, wakeIfRolling } from './replica-set';
import { syncStatefulSet } from './stateful-set';
import { replaceCopies } from './unknown';

/** Gives each item of the work queue to its controller, and keeps what controllers remember between turns. */
export class ControllerManager {
  private readonly daemonRollouts: DaemonRollouts = new Map();
  private readonly members: KnownMembers;
  private readonly retriedNamespaces = new Set<string>();

  constructor(private readonly context: ControllerContext) {
    this.members = new KnownMembers(context.cluster);
  }

  *run(): Generator<void> {
    const { cluster, work, recorder } = this.context;
    for (const [{ name }, pod] of work.started) {
      const set = cluster.get('ReplicaSet', pod.namespace, name);
      if (set) wakeIfRolling(this.context, set);
    }
    work.started.clear();
    for (const [{ controller, nodes }, lost] of work.take()) {
      const { kind, namespace, name } = controller;
      const isKnown = kind === 'Deployment' || POD_CONTROLLERS.includes(kind);
      const record = isKnown && cluster.get(kind, namespace, name);
      if (!record) replaceCopies(this.context, controller, lost);
      else if (record.deletedAt === undefined) {
        const wasShort = recorder.shortfalls.delete(refKey(controller));
        yield* this.sync(record, wasShort ? undefined : nodes, lost);
      }
      yield;
    }
  }

  /** Controllers try again whenever a pod was refused, including those that were refused before the scenario. */
  wakeRefused(): void {
    const { cluster, before, work, recorder } = this.context;
    for (const { controller, refusal } of recorder.shortfalls.values())
      if (refusal && work.namespacesToRetry.has(controller.namespace)) work.wake(controller);
    for (const namespace of work.namespacesToRetry) {
      const hasLimits = ['ResourceQuota', 'LimitRange'].some(
        (kind) => before.all(kind, namespace).length > 0,
      );
      if (this.retriedNamespaces.has(namespace) || !hasLimits || !isWhole(before.coverage('Pod'), namespace))
        continue;
      this.retriedNamespaces.add(namespace);
      for (const kind of POD_CONTROLLERS)
        for (const record of cluster.all(kind, namespace))
          if (!recorder.shortfalls.has(refKey(record)) && missingPods(before, record) > 0) work.wake(record);
    }
    work.namespacesToRetry.clear();
  }

  private *sync(record: Meta, nodes: Set<string> | undefined, lost: PodRecord[]): Generator<void> {
    const { context } = this;
    if (record.kind === 'Deployment') syncDeployment(context, record as Records['Deployment']);
    else if (record.kind === 'StatefulSet')
      yield* syncStatefulSet(context, record as Records['StatefulSet'], this.members);
    else if (record.kind === 'DaemonSet')
      yield* syncDaemonSet(context, record as Records['DaemonSet'], nodes, this.daemonRollouts);
    else if (record.kind === 'Job') yield* syncJob(context, record as Records['Job'], lost);
    else yield* syncReplicaSet(context, record as Records['ReplicaSet']);
  }
}
