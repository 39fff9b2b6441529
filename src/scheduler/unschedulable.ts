import type { Filtering } from './filtering';
import { schedulerMessage, tallyReasons } from './message';
import type { Preemption, Unschedulable } from './outcome';
import { PLUGINS } from './plugins/registry';
import { preempt } from './preemption/preempt';
import type { Trial } from './preemption/victims';

/** The end of a cycle in which no node passed: preemption, and the message. */
export function unschedulable(filtering: Filtering, trialOn: (node: number) => Trial): Unschedulable {
  const { pod, context } = filtering;
  const { profile } = filtering.plugins;
  const [rejection] = filtering.rejections;
  const failures = rejection ? [] : filtering.firstFailuresByNode();
  const preemption: Preemption = profile.preempts
    ? preempt(filtering, failures, trialOn)
    : { verdict: 'disabled' };
  const reasons = tallyReasons(failures, context.behaviours);
  const postFilters = PLUGINS.filter(({ name }) => profile.postFilters.includes(name)).flatMap(
    ({ postFilter }) => postFilter?.(pod, context.cluster, { rejectedBy: rejection?.plugin, failures }) ?? [],
  );
  return {
    type: 'unschedulable',
    message: schedulerMessage({
      nodeCount: context.nodes.size,
      reasons,
      rejection,
      preemption,
      behaviours: context.behaviours,
      postFilters,
    }),
    reasons: [...reasons.values()].sort((a, b) => b.count - a.count),
    rejection,
    frees: postFilters.find(({ frees }) => frees)?.frees,
    preemption,
  };
}
