import { setTimeout as sleep } from 'node:timers/promises';
import type { IPodDisruptionBudget } from 'kubernetes-models/policy/v1';
import type { IPod } from 'kubernetes-models/v1';
import type { Api, Ref } from './api';
import { BEHAVIOURS, type Behaviour, podEvents, podStatus } from './pod-status';
import { ApiError, ignoreStatus } from './transport';

const BEHAVIOUR_ANNOTATION = 'lab/behaviour';

export interface KubeletOptions {
  /** Decides before the annotation and the image do. `ignore` leaves the pod alone, even when deleted. */
  behaviour?(pod: IPod): Behaviour | 'ignore' | undefined;
}

export const timestamp = (time = Date.now()) => new Date(time).toISOString().replace(/\.\d+/, '');

/**
 * Stands in for every node's kubelet: a bound pod runs and is ready, and a deleted one goes away.
 * A pod acts otherwise when its `lab/behaviour` annotation or its first image's tag names a behaviour
 * (`web:crash-loop`). It acts once for each behaviour, so a status that a test writes later stays.
 */
export class Kubelet {
  private running: AbortController | undefined;
  private readonly acted = new Map<string | undefined, Behaviour>();

  constructor(
    private readonly api: Api,
    private readonly options: KubeletOptions,
  ) {}

  resume(): void {
    if (this.running) return;
    this.running = new AbortController();
    const { signal } = this.running;
    const onChange = (pod: IPod, deleted: boolean) => {
      if (deleted) this.acted.delete(pod.metadata?.uid);
      else if (!signal.aborted) this.sync(pod).catch((error) => this.forget(pod, error));
    };
    void this.api.follow('Pod', onChange, signal);
  }

  pause(): void {
    this.running?.abort();
    this.running = undefined;
  }

  /** Makes a bound pod behave in a new way, such as `complete` for a Job's pod. */
  async act(pod: Ref, behaviour: Behaviour): Promise<void> {
    await this.api.patch(pod, { metadata: { annotations: { [BEHAVIOUR_ANNOTATION]: behaviour } } });
  }

  private behaviourOf(pod: IPod): Behaviour | 'ignore' {
    const named =
      pod.metadata?.annotations?.[BEHAVIOUR_ANNOTATION] ?? pod.spec?.containers[0]?.image?.split(':').pop();
    if (named === 'ignore') return named;
    return this.options.behaviour?.(pod) ?? BEHAVIOURS.find((each) => each === named) ?? 'run';
  }

  private async sync(pod: IPod): Promise<void> {
    const behaviour = this.behaviourOf(pod);
    if (!pod.spec?.nodeName || !pod.metadata || behaviour === 'ignore') return;
    const { name, namespace, uid, deletionTimestamp, deletionGracePeriodSeconds } = pod.metadata;
    if (deletionTimestamp) {
      // The UID keeps a late request from deleting a StatefulSet's next pod of the same name.
      const body = { gracePeriodSeconds: 0, preconditions: { uid } };
      const path = `/api/v1/namespaces/${namespace}/pods/${name}`;
      if (!deletionGracePeriodSeconds) return;
      await this.budgetsLetGo(pod, deletionGracePeriodSeconds);
      await this.api.transport.json('DELETE', path, { body }).catch(ignoreStatus(404, 409));
      return;
    }
    if (this.acted.get(uid) === behaviour || ['Succeeded', 'Failed'].includes(pod.status?.phase ?? ''))
      return;
    this.acted.set(uid, behaviour);
    const now = timestamp();
    for (const event of podEvents(pod, behaviour)) {
      const source = { component: 'kubelet', host: pod.spec.nodeName };
      const involvedObject = { apiVersion: 'v1', kind: 'Pod', name, namespace, uid };
      const metadata = { generateName: `${name}.`, namespace };
      const times = { firstTimestamp: now, lastTimestamp: now };
      await this.api.create({ kind: 'Event', metadata, ...{ involvedObject, source }, ...event, ...times });
    }
    await this.api.patch(pod, { metadata: { uid }, status: podStatus(pod, behaviour, now) }, 'status');
  }

  /**
   * A budget lists an evicted pod by name until its controller has seen it terminating. If a StatefulSet
   * reuses the name first, the new pod counts as disrupted for two minutes. No real pod stops that fast.
   */
  private async budgetsLetGo({ metadata }: IPod, graceSeconds: number): Promise<void> {
    if (!metadata?.ownerReferences?.some(({ kind }) => kind === 'StatefulSet')) return;
    const { name = '', namespace } = metadata;
    const listsPod = ({ status }: IPodDisruptionBudget) => Object.hasOwn(status?.disruptedPods ?? {}, name);
    const deadline = Date.now() + graceSeconds * 1000;
    const budgets = () => this.api.list<IPodDisruptionBudget>('PodDisruptionBudget', { namespace });
    while (Date.now() < deadline && (await budgets()).some(listsPod)) await sleep(100);
  }

  /** The pod or the server has gone, which tests do on purpose. The next change or list tries again. */
  private forget(pod: IPod, error: unknown): void {
    this.acted.delete(pod.metadata?.uid);
    const rejected =
      error instanceof ApiError && error.status === 422 && !error.message.includes('metadata.uid');
    if (rejected) console.error(`The kubelet stand-in wrote a bad status: ${error.message}`);
  }
}
