import QuickLRU from 'quick-lru';
import type { Cluster } from '../../cluster/cluster';
import { zoneOf } from '../../cluster/nodes/traits';
import { claimNamesOf } from '../../cluster/pod-state';
import { podsOf } from '../../cluster/relations';
import { type ObjectRef, refKey } from '../../kube/object';
import type { SchedulerConfig } from '../../scheduler/config/profile';
import { missingPods } from '../../whatif/controllers/desired-pods';
import { play } from '../../whatif/play';
import { asIfReal, type ScenarioResult, type ScenarioRun, within } from '../../whatif/result';
import type { Step } from '../../whatif/steps';
import { harmedBy, harmOf, type Loss, resilience } from '../resilience';
import type { Change, Moments } from './change';
import { fewest } from './fewest';
import { isReadByBoth, knewLessOf } from './known';
import { reversalOf } from './reversal';
import { screenNodes } from './screen-nodes';
import { isOnlyRollout, suspectsAmong, type Victims } from './suspects';
import { byWorkload, type WorkloadPods } from './workloads';

/** A set that is larger explains nothing to a person. */
const MOST_CHANGES = 10;
/** Each takes a search of its own, and the worst come first. */
const MOST_LOSSES_EXPLAINED = 8;
/** Each holds a fork, with all that its scenario changed. */
const REVERSALS_KEPT = 64;

export type Cause =
  /** `steps` take the changes back, and were played. Each of `others` would do in their place. */
  | { type: 'found'; changes: Change[]; others: Change[]; steps: Step[]; recreated: ObjectRef[] }
  /** The replay finds no trouble as things are. */
  | { type: 'passing' }
  | { type: 'too-many'; most: number }
  | { type: 'none'; areNodesKnown: boolean };

/** A workload with pods that have no node, or that the API server refuses. */
export interface Waiting extends WorkloadPods {
  refused: number;
}

export interface NewLoss {
  loss: Loss;
  cause: Cause | undefined;
}

interface Trial {
  steps: Step[];
  recreated: ObjectRef[];
  /** By `refKey`. */
  stillWaiting: ReadonlySet<string>;
}

/** The later moment with some changes taken back. It has no cluster if that could not be played. */
interface Reversal extends Omit<Trial, 'stillWaiting'> {
  cluster: Cluster | undefined;
}

const RECREATE = { spec: { strategy: { type: 'Recreate', rollingUpdate: null } } };

const nodesLostIn = ({ entries }: Cluster, { scope, name }: Loss): string[] =>
  entries.flatMap(({ node }) => ((scope === 'zone' ? zoneOf(node) : node.name) === name ? node.name : []));

/** Takes changes back on forks of the later moment. Workloads share the trials, since one change often strands many. */
export class CauseSearch {
  private readonly trials = new Map<string, Trial>();
  /** The searches for several losses take back the same sets. */
  private readonly reversals = new QuickLRU<string, Reversal>({ maxSize: REVERSALS_KEPT });
  private readonly positions: Map<Change, number>;

  constructor(
    private readonly moments: Moments,
    private readonly config: SchedulerConfig,
    private readonly changes: readonly Change[],
    private readonly waiting: readonly Waiting[],
  ) {
    this.positions = new Map(changes.map((change, at) => [change, at]));
  }

  *ofWaiting({ workload, pods }: Waiting): ScenarioRun<Cause> {
    const search = this;
    return yield* this.search({ workloads: [workload], pods }, function* (changes) {
      const trial = yield* search.trial(changes);
      return trial.stillWaiting.has(refKey(workload)) ? undefined : trial;
    });
  }

  /** The losses of a node or a zone that do harm now, and did none then. */
  *newLosses(): ScenarioRun<NewLoss[]> {
    const { earlier, later } = this.moments;
    if (knewLessOf(this.moments, 'Node', 'Pod')) return [];
    const now = yield* resilience(later.cluster, this.config, zoneOf, later.at, screenNodes);
    const losses = now.losses.filter((loss) => this.isComparable(loss));
    if (losses.length === 0) return [];
    const { after: then } = yield* play(earlier.cluster, this.config, [], { now: earlier.at });
    const found: NewLoss[] = [];
    for (const [done, loss] of losses.entries()) {
      const names = nodesLostIn(then, loss);
      if (names.length === 0) continue;
      if (yield* within(harmOf(then, this.config, names, earlier.at), done, losses.length)) continue;
      const isExplained = found.length < MOST_LOSSES_EXPLAINED;
      found.push({
        loss,
        cause: isExplained ? yield* within(this.ofLoss(loss), done, losses.length) : undefined,
      });
    }
    return found;
  }

  /** Without its volumes, a pod that they tie to a node or a zone seems to have been free to move. */
  private isComparable(loss: Loss): boolean {
    const { cluster } = this.moments.later;
    const hasClaims = (workload: ObjectRef) =>
      podsOf(cluster, workload).some((pod) => claimNamesOf(pod).length > 0);
    return (
      !knewLessOf(this.moments, 'PersistentVolume', 'PersistentVolumeClaim') ||
      !harmedBy(loss).some(hasClaims)
    );
  }

  private *ofLoss(loss: Loss): ScenarioRun<Cause> {
    const { cluster, at } = this.moments.later;
    const workloads = harmedBy(loss);
    const pods = workloads.flatMap((workload) => podsOf(cluster, workload).slice(0, 1));
    const search = this;
    return yield* this.search({ workloads, pods, mayBeDeleted: true }, function* (changes) {
      const { cluster: reversed, steps, recreated } = yield* search.reversal(changes);
      const names = reversed ? nodesLostIn(reversed, loss) : [];
      if (!reversed || names.length === 0 || (yield* harmOf(reversed, search.config, names, at)))
        return undefined;
      return { steps: [...steps, { type: 'remove-nodes', nodes: { names } }], recreated };
    });
  }

  private *search(
    victims: Victims,
    attempt: (changes: readonly Change[]) => ScenarioRun<Omit<Trial, 'stillWaiting'> | undefined>,
  ): ScenarioRun<Cause> {
    if (yield* attempt([])) return { type: 'passing' };
    const isEnough = function* (changes: readonly Change[]) {
      return !!(yield* attempt(changes));
    };
    // Taking back an image withdraws the pods that wait, and places none. It is blamed only if nothing else is,
    // which cannot be known without the nodes.
    const areNodesKnown = isReadByBoth(this.moments, 'Node');
    const all = suspectsAmong(this.changes, victims);
    const own = new Set(victims.workloads.map(refKey));
    const likely = all.filter((change) => !(isOnlyRollout(change) && own.has(refKey(change.object))));
    const found =
      (yield* fewest(likely, isEnough, MOST_CHANGES)) ??
      (areNodesKnown && likely.length < all.length ? yield* fewest(all, isEnough, MOST_CHANGES) : undefined);
    const played = found && (yield* attempt(found.items));
    if (!found || !played) return { type: 'none', areNodesKnown };
    if (found.items.length > MOST_CHANGES) return { type: 'too-many', most: MOST_CHANGES };
    const { steps, recreated } = played;
    return { type: 'found', changes: found.items, others: found.others, steps, recreated };
  }

  private keyOf(changes: readonly Change[]): string {
    return changes
      .map((change) => this.positions.get(change))
      .sort()
      .join();
  }

  private *reversal(changes: readonly Change[]): ScenarioRun<Reversal> {
    const key = this.keyOf(changes);
    const known = this.reversals.get(key);
    if (known) return known;
    const { result, steps, recreated } = yield* this.reverse(changes);
    const reversal = {
      steps,
      recreated,
      cluster: result.stepErrors.length > 0 ? undefined : asIfReal(result),
    };
    this.reversals.set(key, reversal);
    return reversal;
  }

  private *trial(changes: readonly Change[]): ScenarioRun<Trial> {
    const key = this.keyOf(changes);
    const known = this.trials.get(key);
    if (known) return known;
    const { result, steps, recreated } = yield* this.reverse(changes);
    const trial = { steps, recreated, stillWaiting: this.waitingAfter(result) };
    this.trials.set(key, trial);
    return trial;
  }

  private waitingAfter({ after, neverCreated, heldBack, stepErrors }: ScenarioResult): Set<string> {
    const isShort = ({ workload, refused }: Waiting) => {
      const sets = refused > 0 ? after.ownedBy('ReplicaSet', workload) : [];
      return refused > 0 && (sets.length > 0 ? sets : [workload]).some((set) => missingPods(after, set) > 0);
    };
    const short = this.waiting.filter((each) => stepErrors.length > 0 || isShort(each));
    return new Set([
      ...byWorkload(after, after.unplacedPods()).keys(),
      ...[...neverCreated, ...heldBack, ...short].map(({ workload }) => refKey(workload)),
    ]);
  }

  /** A Deployment that grew into the last of the room cannot roll back beside its own pods, so those go first. */
  private *reverse(changes: readonly Change[]) {
    const { cluster, at: now } = this.moments.later;
    const plain = reversalOf(this.moments, changes);
    const result = yield* play(cluster, this.config, plain, { now });
    const isShrunk = (workload: ObjectRef) =>
      changes.some(
        (each) =>
          each.type === 'template' && each.part === 'resources' && refKey(each.object) === refKey(workload),
      );
    const recreated = result.rollouts.flatMap(({ workload, state }) =>
      state === 'deadlocked' && workload.kind === 'Deployment' && isShrunk(workload) ? workload : [],
    );
    if (recreated.length === 0) return { result, steps: plain, recreated };
    const steps = plain.concat(recreated.map((target) => ({ type: 'patch', target, patch: RECREATE })));
    return { result: yield* play(cluster, this.config, steps, { now }), steps, recreated };
  }
}
