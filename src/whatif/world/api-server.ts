import type { Cluster } from '../../cluster/cluster';
import { isActive } from '../../cluster/pod-state';
import type { Meta, NodeRecord, PodRecord } from '../../cluster/records/records';
import { refOf } from '../../cluster/relations';
import { UNREACHABLE_KEY } from '../../kube/taints';
import { badSecurityLabels } from '../admission/pod-security/policy';
import type { Quotas } from '../admission/quotas';
import type { Refusal, RemovalCause } from '../result';
import type { ScenarioRecorder } from './recorder';
import type { WorkQueue } from './work-queue';

export const isUnreachable = (node: NodeRecord | undefined): boolean =>
  !!node?.taints.some(({ key }) => key === UNREACHABLE_KEY);

const LOSSES = new Set<RemovalCause>(['drained', 'preempted', 'tainted', 'node-deleted', 'node-unreachable']);

/** Stands in for the API server: the writes to the fork that can be refused, or that others must hear of. */
export class ApiServer {
  /** By `refKey`: the controller that an applied object's manifest names. No other may adopt it. */
  readonly namedOwners = new Map<string, { kind: string; name: string }>();
  readonly storedNamespaces = new Set<string>();
  private readonly serials = new Map<string, number>();

  constructor(
    readonly cluster: Cluster,
    readonly now: number,
    private readonly quotas: Quotas,
    private readonly work: WorkQueue,
    private readonly recorder: ScenarioRecorder,
  ) {}

  /** Real names end in random letters, so these only have to be free. */
  freshName(kind: string, namespace: string, stem: string): string {
    for (let serial = (this.serials.get(stem) ?? 0) + 1; ; serial++) {
      const name = `${stem}-new-${serial}`;
      if (this.cluster.get(kind, namespace, name)) continue;
      this.serials.set(stem, serial);
      return name;
    }
  }

  /** Stores an object other than a pod, unless admission forbids it. */
  store<Stored extends Meta>(record: Stored): Refusal | undefined {
    const live = this.cluster.get(record.kind, record.namespace, record.name);
    const refusal =
      (record.kind === 'Namespace' ? badSecurityLabels(record, live) : undefined) ??
      this.quotas.refusal(record, live);
    if (refusal) return refusal;
    this.cluster.put(record);
    if (record.kind === 'Namespace') this.storedNamespaces.add(record.name);
    return undefined;
  }

  /** The pod goes at once, unless no kubelet is there to confirm it. */
  removePod(pod: PodRecord, cause: RemovalCause, by?: PodRecord): void {
    const { cluster, recorder } = this;
    const removal = { pod, workload: recorder.workloadOf(pod), cause, by };
    if (isActive(pod)) {
      if (!pod.simulated) recorder.removals.push(removal);
      recorder.log?.push({ type: 'removed', ...removal });
      if (LOSSES.has(cause) || (cause === 'deleted' && pod.owner)) this.recordLoss(pod);
    }
    recorder.placed.delete(pod.key);
    this.work.namespacesToRetry.add(pod.namespace);
    this.work.wakeOwner(pod);
    if (pod.nodeName && isUnreachable(cluster.entry(pod.nodeName)?.node)) {
      cluster.put({ ...pod, deletedAt: pod.deletedAt ?? this.now });
      return;
    }
    cluster.remove('Pod', pod.key);
    for (const kind of ['PersistentVolumeClaim', 'ResourceClaim'])
      for (const { key } of cluster.ownedBy(kind, pod)) cluster.remove(kind, key);
  }

  private recordLoss(pod: PodRecord): void {
    if (pod.nodeName && pod.spec.volumes.some(({ emptyDir }) => emptyDir) && !pod.simulated)
      this.recorder.note({ code: 'local-data-lost', object: refOf(pod) });
    if (!pod.owner) this.recorder.note({ code: 'bare-pod-lost', object: refOf(pod) });
    else this.work.podLost(pod, pod.owner);
  }
}
