import type { Cluster } from '../../cluster/cluster';
import { type ObjectRef, refKey } from '../../kube/object';
import { groupBy } from '../../kube/table';
import type { SchedulerConfig } from '../../scheduler/config/profile';
import type { ScenarioProgress, ScenarioRun } from '../../whatif/result';
import { exchange } from './exchange';
import type { Fault } from './faults';
import { floorOf } from './floor';
import {
  type Demand,
  type Fleet,
  type Machine,
  type Plan,
  type SavingsOptions,
  type Size,
  type Stay,
  sumOf,
} from './model';
import { polish } from './polish';
import { problemOf } from './problem';
import { replacePools } from './replace-pools';
import { shrink } from './shrink';
import { Trials } from './trials';

const SWAPS_TRIED = 20;

export interface Savings {
  /** The cluster as it is: a plan with no steps. */
  before: Plan;
  /** The cheapest that held. It is `before` if none did. */
  plan: Plan;
  floor: Size;
  /** Why the nodes that are left stay, the most first. A node that the plan adds has no name. */
  stays: { stay: Stay; count: number; nodes: string[] }[];
  /** Demands that today's cluster does not meet. The plan does no worse. */
  unmet: { demand: Demand; workloads: ObjectRef[] }[];
  /** Today's nodes that have no price. */
  unpriced: string[];
  /** `limit`: it had made all the replays that it may, and more might find a cheaper plan. */
  ended: 'done' | 'limit' | 'stopped';
  /** By their steps, the plans that were played and failed. */
  failedPlans: ReadonlyMap<string, Fault>;
}

export interface SavingsProgress extends ScenarioProgress {
  before?: Size;
  /** The best plan so far, once there is one. */
  best?: Plan;
}

function staysOf({ problem: { machines, sums }, best }: Trials, tried: Map<number, Stay>): Savings['stays'] {
  const left = sums.of(best.fleet);
  const all = machines.flatMap(({ node, stay, template }, at) => {
    const count = best.fleet[at] as number;
    if (count === 0) return [];
    const why: Stay = stay ?? left.shortfall([at]) ?? tried.get(at) ?? { code: 'not-tried' };
    return { stay: why, count, nodes: template ? [] : [node.name] };
  });
  // Which pod is the one left over is chance, so those are one reason.
  const keyOf = ({ stay }: (typeof all)[number]) =>
    'object' in stay && stay.code !== 'no-room'
      ? `${stay.code} ${refKey(stay.object)}`
      : 'demand' in stay
        ? stay.demand
        : stay.code;
  return [...groupBy(all, keyOf).values()]
    .map((own) => ({
      stay: own[0].stay,
      count: sumOf(own, ({ count }) => count),
      nodes: own.flatMap(({ nodes }) => nodes),
    }))
    .sort((a, b) => b.count - a.count);
}

/** The fleet of a plan that another search found, if this one has all its machines. */
function fleetLike({ removed, added }: Plan, machines: readonly Machine[]): Fleet | undefined {
  const gone = new Set(removed.map(({ node }) => node.name));
  const counts = new Map(added.map(({ machine, count }) => [JSON.stringify(machine.template), count]));
  const fleet = machines.map(({ node, template }) =>
    template ? (counts.get(JSON.stringify(template)) ?? 0) : Number(!gone.has(node.name)),
  );
  return machines.some(({ stay }, at) => stay && !fleet[at]) ? undefined : fleet;
}

function* search(trials: Trials, from: Plan | undefined): ScenarioRun<Map<number, Stay>> {
  const { machines, settled } = trials.problem;
  for (const progress of trials.demands.measure(settled.after)) {
    if (trials.isStopped) return new Map();
    yield progress;
  }
  const start = from?.steps.length && fleetLike(from, machines);
  // It has passed its orders already, and only a cheaper plan is news.
  if (start) yield* trials.attempt(start, 'once');
  const canReplace = machines.some(({ template }) => template);
  yield* shrink(trials, canReplace ? 0.4 : 0.8);
  yield* exchange(trials, canReplace ? 0.5 : 0.9);
  if (canReplace) yield* replacePools(trials, 0.85);
  return yield* polish(trials, trials.best, { patience: SWAPS_TRIED, share: 1 });
}

/**
 * Searches for the cheapest nodes that hold the cluster's pods, or without prices the fewest. The cluster may be a
 * fork after other steps. `earlier` is from a search under stricter terms: a plan to start from, and the failures that
 * still hold. The same input gives the same plan.
 */
export function* findSavings(
  cluster: Cluster,
  config: SchedulerConfig,
  options: SavingsOptions = {},
  earlier?: Partial<Pick<Savings, 'plan' | 'failedPlans'>>,
): Generator<SavingsProgress, Savings, void> {
  const trials = new Trials(yield* problemOf(cluster, config, options), new Map(earlier?.failedPlans));
  const {
    best: before,
    problem: { machines },
  } = trials;
  const run = search(trials, earlier?.plan);
  let next = run.next();
  for (; !next.done; next = run.next())
    yield { ...next.value, before, best: trials.best === before ? undefined : trials.best };

  const { best: plan } = trials;
  const floor = floorOf(machines);
  return {
    before,
    plan,
    // Nodes that hold more than they should, as an overcommitted one does, can undercut the sums.
    floor: {
      nodes: Math.min(floor.nodes, plan.nodes),
      hourly: floor.hourly && Math.min(floor.hourly, plan.hourly ?? Infinity),
    },
    stays: staysOf(trials, next.value),
    unmet: trials.demands.unmet,
    unpriced: machines.flatMap(({ node, price }) => (price === undefined ? node.name : [])),
    ended: trials.isStopped ? 'stopped' : trials.hasLeft() ? 'done' : 'limit',
    failedPlans: trials.failedPlans,
  };
}
