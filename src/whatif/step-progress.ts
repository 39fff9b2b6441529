import { staysThroughDrain } from '../cluster/eviction';
import type { PodRecord } from '../cluster/records/records';
import { podsOf } from '../cluster/relations';
import { refKey } from '../kube/object';
import { nodesOf } from './actions/nodes';
import { missingOrdinals } from './controllers/stateful-set';
import type { ScenarioProgress } from './result';
import type { Step } from './steps';
import type { World } from './world/world';

/** Counts the pods of a step: those that have had a turn with the scheduler, of all that are known to need one. */
export class StepProgress {
  private readonly tried = new Set<string>();
  private placedBefore = 0;
  private foreseen = 0;
  private rolledBefore = new Set<string>();

  begin({ cluster, recorder }: World, step: Step): void {
    this.tried.clear();
    this.placedBefore = recorder.placed.size;
    this.rolledBefore = new Set(recorder.extremes.byWorkload.keys());
    // These evict a few pods at a time, so the queue never shows how many are to come.
    const emptied =
      step.type === 'drain' || step.type === 'replace-nodes' ? nodesOf(cluster, step.nodes) : [];
    this.foreseen = emptied
      .flatMap(({ name }) => cluster.podsOn(name))
      .filter((pod) => !staysThroughDrain(pod)).length;
  }

  /** Once the step has woken the controllers: a rollout and a StatefulSet also make their pods a few at a time. */
  foresee({ cluster, recorder: { extremes }, work }: World): void {
    let pods = 0;
    for (const controller of work.woken) {
      const { kind, namespace, name } = controller;
      const set = kind === 'StatefulSet' && cluster.get('StatefulSet', namespace, name);
      if (set) pods += missingOrdinals(cluster, set);
      const key = refKey(controller);
      if (extremes.byWorkload.has(key) && !this.rolledBefore.has(key))
        pods += podsOf(cluster, controller).length;
    }
    this.foreseen = Math.max(this.foreseen, pods);
  }

  count(pod: PodRecord): void {
    this.tried.add(pod.key);
  }

  of({ queue, recorder }: World): ScenarioProgress['pods'] {
    const done = this.tried.size;
    return {
      done,
      total: Math.max(done, this.foreseen, recorder.placed.size - this.placedBefore + queue.size),
    };
  }
}
