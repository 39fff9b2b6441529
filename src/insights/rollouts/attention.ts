import { refOf } from '../../cluster/relations';
import type { Contributor } from '../overview/attention';
import { withoutFullStop } from '../sentence';
import { judgeAll, storyOf } from './list';
import { canDiagnoseAtOnce } from './unplaced';
import { STATES, type Verdict } from './verdict';

const isTroubled = ({ state }: Verdict) => ['problem', 'warning'].includes(STATES[state].tone);

export const troubledRollouts: Contributor = {
  area: 'Rollouts',
  needs: ['Deployment'],
  *find(context, namespace) {
    for (const { workload, verdict } of yield* judgeAll(context, namespace, isTroubled)) {
      const { state, trouble, since } = verdict;
      const isOver = state === 'failed' && workload.kind === 'Job';
      const isProblem = trouble?.cause === 'crash-loop' || (STATES[state].tone === 'problem' && !isOver);
      yield {
        tone: isProblem ? 'problem' : 'warning',
        subject: refOf(workload),
        headline: withoutFullStop(verdict.explain().headline),
        cause: () => storyOf(verdict, canDiagnoseAtOnce(context)),
        route: `/rollouts/${[workload.kind, workload.namespace, workload.name].map(encodeURIComponent).join('/')}`,
        pods: trouble?.pods.length,
        since,
      };
    }
  },
};
