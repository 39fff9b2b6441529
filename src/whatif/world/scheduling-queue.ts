import { claimsDevices, isTerminating } from '../../cluster/pod-state';
import type { LabelGroup, PodRecord } from '../../cluster/records/records';
import type { PodSpec } from '../../kube/pod-spec';
import { compareText } from '../../kube/table';
import type { CycleOutcome } from '../../scheduler/outcome';
import { compareQueueOrder } from '../../scheduler/queue';
import type { Scheduler } from '../../scheduler/scheduler';
import { createDeviceClaims } from '../controllers/device-claims';
import type { DisruptionController } from '../controllers/disruption';
import { ownNodeFor } from '../extensions/own-nodes';
import type { UnschedulablePod } from '../result';
import type { ApiServer } from './api-server';
import { hasScheduler } from './has-scheduler';
import { PodStarter } from './pod-starter';
import { type HintPosition, QueueingHints } from './queueing-hints';
import type { ScenarioRecorder } from './recorder';
import type { WorkQueue } from './work-queue';

/** A failed cycle, which holds for every pod of the same shape until something relevant changes. */
interface Attempt {
  outcome: UnschedulablePod['outcome'];
  mark: HintPosition;
}

interface Waiting {
  pod: PodRecord;
  rank: number;
  attempt?: Attempt;
}

interface QueueOptions {
  retries?(pod: PodRecord): boolean;
  rankOf?(pod: PodRecord): number;
  onTurn?(pod: PodRecord): void;
}

const isOneOfAKind = (pod: PodRecord) =>
  !!pod.nominatedNodeName || claimsDevices(pod) || pod.spec.volumes.some((v) => v.ephemeral);

/** The scheduler's queue, with the starts and the evictions that follow its decisions. */
export class SchedulingQueue {
  private readonly waiting = new Map<string, Waiting>();
  private readonly attempts = new WeakMap<PodSpec, Map<LabelGroup, Attempt>>();
  private readonly hints: QueueingHints;
  private readonly starter: PodStarter;
  private newest: Waiting | undefined;
  /** When the last pass over all pods began, if none has been added since. */
  private lastPass: HintPosition | undefined;

  constructor(
    readonly scheduler: Scheduler,
    private readonly api: ApiServer,
    budgets: DisruptionController,
    work: WorkQueue,
    private readonly recorder: ScenarioRecorder,
    private readonly options: QueueOptions,
  ) {
    const { cluster } = api;
    const { retries = (pod: PodRecord) => hasScheduler(cluster, scheduler.config, pod) } = options;
    cluster.subscribe(({ kind, before, after }) => {
      if (kind === 'Pod' && before && !after) this.waiting.delete(before.key);
    });
    scheduler.refreshBudgets = () => budgets.refresh();
    this.hints = new QueueingHints(scheduler);
    this.starter = new PodStarter(cluster, scheduler, work, recorder);
    const pending = cluster.unplacedPods().filter((pod) => !isTerminating(pod) && retries(pod));
    for (const pod of pending.sort((a, b) => compareText(a.key, b.key))) this.add(pod);
  }

  add(pod: PodRecord): void {
    this.newest = { pod, rank: this.options.rankOf?.(pod) ?? 0 };
    this.waiting.set(pod.key, this.newest);
    this.lastPass = undefined;
  }

  has(pod: PodRecord): boolean {
    return this.waiting.has(pod.key);
  }

  /** For a change that the cluster does not show, such as another profile. */
  retryAll(): void {
    this.hints.invalidate();
  }

  /** Gives a turn to each pod that may now fit. True if any was placed, or any that had a node could start. */
  *pass(only?: (pod: PodRecord) => boolean): Generator<void, boolean> {
    let placed = this.starter.startFreed();
    if (this.lastPass && this.hints.isCurrent(this.lastPass)) return placed;
    if (!only) this.lastPass = this.hints.mark();
    for (const waiting of [...this.waiting.values()].sort(
      (a, b) => compareQueueOrder(a.pod, b.pod) || a.rank - b.rank,
    )) {
      const { pod, attempt } = waiting;
      const isDue = (!only || only(pod)) && (!attempt || this.hints.mayHelp(pod, attempt));
      if (!isDue || this.waiting.get(pod.key) !== waiting) continue;
      if (this.turn(waiting)) placed = true;
      yield;
    }
    return placed;
  }

  /** Gives a turn to the pod that was added last, and to no other. Returns it as it then is, with a node or without. */
  tryNewest(): PodRecord | undefined {
    const { newest } = this;
    const isNew = newest && !newest.attempt && this.waiting.has(newest.pod.key);
    if (!isNew) return undefined;
    this.turn(newest);
    return this.api.cluster.get('Pod', newest.pod.namespace, newest.pod.name);
  }

  get size(): number {
    return this.waiting.size;
  }

  get pods(): PodRecord[] {
    return [...this.waiting.values()].map(({ pod }) => pod);
  }

  /** What the scheduler says of a waiting pod as things now stand. */
  outcomeOf(pod: PodRecord): UnschedulablePod['outcome'] {
    const waiting = this.waiting.get(pod.key) as Required<Waiting>;
    const known = [waiting.attempt, this.attemptLike(pod)].find(
      (each) => each && this.hints.isCurrent(each.mark),
    );
    if (known) return known.outcome;
    const outcome = this.scheduler.schedule(pod);
    if (outcome.type !== 'scheduled') waiting.attempt = this.remember(pod, outcome);
    return waiting.attempt.outcome;
  }

  start(pod: PodRecord, nodeName: string): void {
    this.starter.bind(pod, nodeName);
    this.waiting.delete(pod.key);
  }

  private turn(waiting: Waiting): boolean {
    const { pod } = waiting;
    if (claimsDevices(pod)) createDeviceClaims(this.api, pod);
    this.options.onTurn?.(pod);
    if (pod.simulated && this.startOnOwnNode(pod)) return true;
    let attempt = this.attemptLike(pod);
    if (!attempt || this.hints.mayHelp(pod, attempt)) {
      const outcome = this.cycle(pod);
      if (outcome.type === 'scheduled') {
        this.start(pod, this.starter.nodeFor(pod, outcome));
        return true;
      }
      attempt = this.remember(pod, outcome);
    }
    waiting.attempt = attempt;
    return false;
  }

  private startOnOwnNode(pod: PodRecord): boolean {
    const own = ownNodeFor(this.api.cluster, pod);
    if (!own) return false;
    this.api.cluster.put(own.node);
    this.recorder.note({ code: 'own-nodes', addon: own.provider, object: this.recorder.workloadOf(pod) });
    this.start(pod, own.node.name);
    return true;
  }

  private cycle(pod: PodRecord): CycleOutcome {
    const { scheduler } = this;
    const outcome = scheduler.schedule(pod);
    const { cluster } = this.api;
    const stale =
      outcome.type === 'unschedulable' &&
      outcome.frees &&
      cluster.get('ResourceClaim', pod.namespace, outcome.frees);
    if (stale) {
      cluster.put({ ...stale, status: {} });
      return this.cycle(pod);
    }
    if (outcome.type !== 'unschedulable' || outcome.preemption.verdict !== 'evicts') return outcome;
    for (const victim of outcome.preemption.victims) this.api.removePod(victim, 'preempted', pod);
    const isStuck = outcome.preemption.victims.some((v) => cluster.get('Pod', v.namespace, v.name));
    return isStuck ? outcome : scheduler.schedule({ ...pod, nominatedNodeName: outcome.preemption.node });
  }

  private attemptLike(pod: PodRecord): Attempt | undefined {
    return isOneOfAKind(pod) ? undefined : this.attempts.get(pod.spec)?.get(pod.labelGroup);
  }

  private remember(pod: PodRecord, outcome: Attempt['outcome']): Attempt {
    const attempt = { outcome, mark: this.hints.mark() };
    if (!isOneOfAKind(pod))
      this.attempts.set(pod.spec, (this.attempts.get(pod.spec) ?? new Map()).set(pod.labelGroup, attempt));
    return attempt;
  }
}
