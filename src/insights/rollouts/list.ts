import { isActive } from '../../cluster/pod-state';
import { parseTime } from '../../cluster/read-meta';
import type { Records } from '../../cluster/records';
import { refOf } from '../../cluster/relations';
import { countOf } from '../../kube/format';
import type { ObjectRef } from '../../kube/object';
import type { InsightContext } from '../context';
import { joined, type Sentence } from '../sentence';
import { type Counted, countStates, worstFirst } from '../state-counts';
import { runsOf, startOf } from './job-verdicts';
import { judge } from './judge';
import { revisionsOf } from './revisions';
import { countsOf, currentRevision, isServing, standingOf } from './standing';
import { imagesOf } from './timeline';
import { canDiagnoseAtOnce } from './unplaced';
import { type RolloutState, STATES, type Verdict } from './verdict';
import { listWorkloads, shortKind, type Workload } from './workloads';

export interface Judged {
  workload: Workload;
  verdict: Verdict;
}

export type Tone = (typeof STATES)[RolloutState]['tone'];

export interface WorkloadRow {
  ref: ObjectRef;
  kind: string;
  state: RolloutState;
  label: string;
  tone: Tone;
  cause: Sentence;
  /** For a Job or a CronJob's last run: the pods that succeeded, of those that must. */
  pods: { have: number | undefined; want: number | undefined };
  revision: number | undefined;
  images: string[];
  schedule: string | undefined;
  lastRun: number | undefined;
}

const ORDER = Object.keys(STATES);

export const rankOf = ({ verdict }: Judged): number => ORDER.indexOf(verdict.state);

export const isBatch = ({ kind }: ObjectRef): boolean => kind === 'Job' || kind === 'CronJob';

/** Every workload with its verdict, the worst first. Leaving out those that are not wanted spares their sorting. */
export function* judgeAll(
  context: InsightContext,
  namespace?: string,
  isWanted: (verdict: Verdict) => boolean = () => true,
): Generator<undefined, Judged[]> {
  const judged: Judged[] = [];
  for (const workload of listWorkloads(context.cluster, namespace)) {
    const verdict = judge(context, workload);
    if (isWanted(verdict)) judged.push({ workload, verdict });
    yield;
  }
  return worstFirst(judged, rankOf, ({ workload }) => workload.key);
}

const lastJobOf = (context: InsightContext, workload: Workload): Records['Job'] | undefined =>
  workload.kind === 'CronJob'
    ? runsOf(context, workload as Records['CronJob'])[0]
    : (workload as Records['Job']);

export function lastRunOf(context: InsightContext, workload: Workload): number | undefined {
  if (!isBatch(workload)) return undefined;
  const job = lastJobOf(context, workload);
  return job ? startOf(job) : parseTime((workload as Records['CronJob']).status?.lastScheduleTime);
}

const scheduleOf = (workload: Workload): string | undefined =>
  workload.kind === 'CronJob' ? (workload as Records['CronJob']).spec.schedule : undefined;

function podTally(context: InsightContext, workload: Workload): WorkloadRow['pods'] {
  if (isBatch(workload)) {
    const job = lastJobOf(context, workload);
    return { have: job?.status && (job.status.succeeded ?? 0), want: job?.spec.completions };
  }
  const counts = countsOf(workload);
  if (counts) return { have: counts.ready, want: counts.desired };
  const { newPods, oldPods } = standingOf(context.cluster, workload);
  const pods = [...newPods, ...oldPods].filter(isActive);
  return { have: pods.length > 0 ? pods.filter(isServing).length : undefined, want: undefined };
}

/** The cause in brief, and whether the old version still serves. */
export function storyOf({ explain, trouble }: Verdict, replaying: boolean): Sentence {
  const { cause, deadline, serving } = explain();
  const diagnosis = replaying ? trouble?.unplaced?.diagnose() : undefined;
  const why = diagnosis ? joined([diagnosis.autoscaler, diagnosis.headline]) : trouble?.unplaced?.reported();
  return joined([cause, why, serving, deadline]);
}

export function rowOf(
  context: InsightContext,
  { workload, verdict }: Judged,
  cause = storyOf(verdict, canDiagnoseAtOnce(context)),
): WorkloadRow {
  const revisions = revisionsOf(context.cluster, workload);
  // Edits that wait have no revision yet, and the row shows what has been rolled out.
  const revision = currentRevision(workload, revisions) ?? revisions.at(-1);
  return {
    ref: refOf(workload),
    kind: shortKind(workload.kind),
    state: verdict.state,
    ...STATES[verdict.state],
    cause,
    pods: podTally(context, workload),
    revision: revision?.number,
    images: imagesOf(revision?.record ?? workload),
    schedule: scheduleOf(workload),
    lastRun: lastRunOf(context, workload),
  };
}

const COUNTED: Counted<RolloutState> = {
  stuck: ['is stuck', 'are stuck'],
  down: ['is down', 'are down'],
  failed: ['has failed', 'have failed'],
  degraded: ['is short of pods', 'are short of pods'],
  'edits-waiting': ['has edits waiting', 'have edits waiting'],
  held: ['is held', 'are held'],
  rolling: ['is rolling out', 'are rolling out'],
  scaling: ['is scaling', 'are scaling'],
  unknown: ['cannot be judged', 'cannot be judged'],
};

/** The list's one sentence. */
export function summaryOf(judged: readonly Judged[]): { tone: Tone; headline: string } {
  const found = countStates(
    'workload',
    judged.map(({ verdict }) => verdict.state),
    COUNTED,
  );
  if (found) return { tone: STATES[found.worst].tone, headline: found.headline };
  return {
    tone: 'ok',
    headline: `No rollout is stuck or under way, among ${countOf(judged.length, 'workload')}.`,
  };
}
