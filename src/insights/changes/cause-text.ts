import { countOf, plural } from '../../kube/format';
import { type ObjectRef, refKey } from '../../kube/object';
import type { Cause, Waiting } from '../../planning/changes/causes';
import type { Change } from '../../planning/changes/change';
import { isReversible } from '../../planning/changes/reversal';
import { harmedBy, type Loss } from '../../planning/resilience';
import { code, joined, link, listed, type Sentence, say } from '../text/sentence';
import { nodeLink } from '../text/words';
import { clausesOf } from './change-rows';
import { PART_NOUNS, subjectOf } from './change-text';

type Found = Extract<Cause, { type: 'found' }>;

export interface CauseText {
  headline: Sentence;
  detail: Sentence;
}

const takingBack = ({ length }: readonly Change[]) =>
  `Taking back ${length === 1 ? 'that change alone' : length === 2 ? 'both changes' : `those ${length} changes`}`;

const asides = ({ others, recreated }: Found): Sentence =>
  joined([
    others.length > 0 &&
      say`So would taking back ${others.length > 1 ? 'any one of these' : 'this one'} instead: ${listed(clausesOf(others), { most: 2, last: 'or' })}.`,
    recreated.length > 0 &&
      say`${listed(recreated.map((each) => link(each)))} cannot roll back beside the pods that run now, so the what-if stops those first.`,
  ]);

/** The workload's own changes that the search cleared: "its new image". */
function clearedOf(own: readonly Change[], { changes, others }: Found): Sentence | false {
  const cleared = own
    .filter((change) => isReversible(change) && !changes.includes(change) && !others.includes(change))
    .flatMap((change) => (change.type === 'template' ? `new ${PART_NOUNS[change.part]}` : []));
  const isPlural = cleared.length > 1 || cleared[0]?.endsWith('s');
  return cleared.length > 0 && say`; its ${listed(cleared)} ${isPlural ? 'are' : 'is'} not the cause`;
}

function unexplained(cause: Cause, changes: readonly Change[], goal: string): Sentence {
  if (cause.type === 'too-many')
    return say`No small set of changes explains it: the smallest found whose reversal ${goal} has more than ${cause.most}.`;
  if (cause.type === 'none' && !cause.areNodesKnown)
    return say`The cause is unknown: it may be a change to the nodes, which one of the moments lacks.`;
  const untried = changes.filter((change) => !isReversible(change)).length;
  return joined([
    say`No small set of changes explains it: none was found whose reversal ${goal}.`,
    untried > 0 &&
      `${countOf(untried, 'change')} cannot be taken back in a what-if, and ${plural(untried, 'was', 'were')} not tried.`,
  ]);
}

export function waitingText({ workload }: Waiting, cause: Cause, changes: readonly Change[]): CauseText {
  const name = subjectOf({ object: workload });
  const isOwn = ({ object }: { object: ObjectRef }) => refKey(object) === refKey(workload);
  const own = changes.filter(isOwn);
  const isNew = own.some(({ type }) => type === 'added');
  if (cause.type === 'passing') {
    return {
      headline: say`${name} waits, though the replay finds it room as things are.`,
      detail: say`No change needs taking back: it may only be waiting for its turn.`,
    };
  }
  if (cause.type !== 'found') {
    return isNew && cause.type === 'none'
      ? {
          headline: say`${name} is new, and has waited since it was created.`,
          detail: say`No other change was found whose reversal places it.`,
        }
      : {
          headline: say`${name} waits, and did not before.`,
          detail: unexplained(cause, changes, 'places it'),
        };
  }
  // Its own name need not be said twice.
  const clauses = clausesOf(cause.changes).map(([first = '', ...rest]) =>
    typeof first === 'object' && 'ref' in first && isOwn({ object: first.ref })
      ? ['it', ...rest]
      : [first, ...rest],
  );
  const effect = cause.changes.every(isOwn) ? 'leaves none of its pods waiting' : 'places it';
  return {
    headline: say`${name} ${isNew ? 'is new, and waits because' : 'has waited since'} ${listed(clauses, { most: 4 })}.`,
    detail: joined([say`${takingBack(cause.changes)} ${effect}${clearedOf(own, cause)}.`, asides(cause)]),
  };
}

/** Of losses that have the same cause. */
export function lossText(
  losses: readonly Loss[],
  cause: Cause | undefined,
  changes: readonly Change[],
): CauseText {
  const lost = listed(
    losses.map(({ scope, name }) => (scope === 'zone' ? say`zone ${code(name)}` : nodeLink(name))),
    { last: 'or' },
  );
  const hit = losses.flatMap(harmedBy);
  const names = listed([...new Map(hit.map((each) => [refKey(each), link(each)])).values()]);
  const harm = say`Losing ${lost} would now strand pods of ${names}`;
  if (cause?.type === 'found') {
    return {
      headline: say`${harm}, since ${listed(clausesOf(cause.changes), { most: 4 })}.`,
      detail: joined([say`${takingBack(cause.changes)} lets the cluster survive it again.`, asides(cause)]),
    };
  }
  return {
    headline: say`${harm}, which it did not before.`,
    detail: cause
      ? unexplained(cause, changes, 'lets the cluster survive it')
      : say`A cause is sought only for the worst losses.`,
  };
}
