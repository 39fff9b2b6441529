import type { Profile } from './config/profile';
import type { Filtering } from './filtering';
import { schedulerMessage, tallyReasons } from './message';
import type { Preemption, Unschedulable } from './outcome';
import { preempt } from './preemption/preempt';

/** The end of a cycle in which no node passed: preemption, and the message. */
export function unschedulable(filtering: Filtering, profile: Profile): Unschedulable {
  const { pod, scene } = filtering;
  const [rejection] = filtering.rejections;
  const failures = rejection ? [] : filtering.firstFailuresByNode();
  const preemption: Preemption = profile.preempts ? preempt(filtering, failures) : { verdict: 'disabled' };
  const reasons = tallyReasons(failures, scene.behaviours);
  return {
    type: 'unschedulable',
    message: schedulerMessage({
      nodeCount: scene.nodes.size,
      reasons,
      rejection,
      preemption,
      behaviours: scene.behaviours,
      hasDynamicResources: profile.hasDynamicResources,
      hasResourceClaims: pod.spec.resourceClaims.length > 0,
    }),
    reasons: [...reasons.values()].sort((a, b) => b.count - a.count),
    rejection,
    preemption,
  };
}
