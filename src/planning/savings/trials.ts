import type { Cluster } from '../../cluster/cluster';
import { sumPrices } from '../../cluster/nodes/prices';
import type { PodRecord } from '../../cluster/records/records';
import { seededRandom } from '../../kube/seeded';
import { play } from '../../whatif/play';
import type { ScenarioProgress, ScenarioResult, ScenarioRun } from '../../whatif/result';
import type { Step } from '../../whatif/steps';
import type { Chance, PlayOptions } from '../../whatif/world/world';
import { keptApartBy } from './apart';
import { Demands } from './demands';
import { type Fault, faultOf } from './faults';
import { amountOf, type Fleet, type Machine, type Plan, type Size, sumOf } from './model';
import { planSteps } from './plan-steps';
import type { Problem } from './problem';
import { strainGauge } from './strain';

/** A search may place each pod of the cluster so many times in its replays, within bounds that keep it to minutes. */
const [TIMES_EACH_POD, LEAST_PLACEMENTS, MOST_PLACEMENTS] = [12, 200_000, 500_000];
/** A search tries many plans, so one that passes by luck is likely, unless each has to pass often. */
const [FEWEST_ORDERS, USUAL_ORDERS, MOST_ORDERS, PLACEMENTS_FOR_ORDERS] = [3, 16, 64, 12_000];
/** Luck counts most where a pod needs this share of the best room that is left. */
const TIGHT = 0.7;
/** A plan that could be played so often gets the most orders too, since tightness says nothing of a pod's rules. */
const SMALL_PLAN = 4 * MOST_ORDERS;
/** Demands cost a replay for each node, so only small clusters have them tried under further orders. */
const [ORDERS_FOR_DEMANDS, FEW_NODES] = [4, 50];
/** A replay pauses after each pod, and passing that up through the whole search is a tenth of the cost. */
const PAUSES_AS_ONE = 16;

type Draft = Omit<Plan, 'result' | 'orders'>;

/** Plays the plans that the search proposes, counts the work, and keeps the best that holds. */
export class Trials {
  best: Plan;
  readonly demands: Demands;
  /** By machine: how often its pods were what a plan failed on. */
  readonly blames: number[];
  /** By machine: how hard its pods are to place, from 0 for none to about 1 for one that fills a node. */
  readonly hardness: number[];
  readonly gauge: ReturnType<typeof strainGauge>;
  /** Today's nodes. A pod's room only shrinks while it waits for its turn, so those with the largest come first. */
  private readonly drainOrder: number[];
  /** By fleet, the last two. */
  private readonly faults = new Map<string, Fault[]>();
  private spent = 0;
  private readonly allowed: number;
  private readonly indexes: Map<string, number>;
  private readonly shareOf: (pod: PodRecord) => number;

  constructor(
    readonly problem: Problem,
    /** By their steps, the plans that are known to fail. It adds those that it finds. */
    readonly failedPlans = new Map<string, Fault>(),
  ) {
    const { machines, today, settled, options } = problem;
    const nodes = machines.filter(({ template }) => !template);
    const mean = (resource: string) => sumOf(nodes, ({ room }) => room[resource] ?? 0) / nodes.length || 1;
    const [cpu, memory] = [mean('cpu'), mean('memory')];
    this.shareOf = (pod) => Math.max(amountOf(pod, 'cpu') / cpu, amountOf(pod, 'memory') / memory);
    this.hardness = machines.map(({ pods }) =>
      sumOf(pods, (pod) => this.shareOf(pod) ** 2 + this.shareOf(pod) * (keptApartBy(pod) ? 0.5 : 0.05)),
    );
    const largest = nodes.map(({ pods }) =>
      Math.max(0, ...pods.map((pod) => this.shareOf(pod) * (keptApartBy(pod) ? 1.3 : 1))),
    );
    const urgency = (at: number) => (largest[at] as number) + 0.01 * (this.hardness[at] as number);
    this.drainOrder = nodes.map((_, at) => at).sort((a, b) => urgency(b) - urgency(a));
    this.blames = machines.map(() => 0);
    this.gauge = strainGauge(problem, this.drainOrder, this.blames);
    this.indexes = new Map(nodes.map(({ node }, at) => [node.name, at]));
    const pods = sumOf(nodes, (machine) => machine.pods.length);
    this.allowed =
      (options.effort ?? 1) * Math.max(LEAST_PLACEMENTS, Math.min(TIMES_EACH_POD * pods, MOST_PLACEMENTS));
    this.demands = new Demands(options, (cluster, steps) =>
      this.play(cluster, steps, { retries: () => false }),
    );
    this.best = { ...this.draft(today), result: settled, orders: 0 };
  }

  get progress(): ScenarioProgress {
    return { done: Math.min(this.spent, this.allowed), total: this.allowed, placed: 0 };
  }

  get isStopped(): boolean {
    return !!this.problem.options.isStopped?.();
  }

  /** Whether less than this share of the work that is allowed has been done. */
  hasLeft(share = 1): boolean {
    return this.spent < share * this.allowed && !this.isStopped;
  }

  costOf(fleet: Fleet): number {
    return sumOf(this.problem.costs, (cost, at) => cost * (fleet[at] as number));
  }

  /** Whether it would be cheaper than the best plan, and has not failed yet. */
  isWorthTrying(fleet: Fleet): boolean {
    return this.isBetter({ cost: this.costOf(fleet) }) && !this.faults.has(fleet.join());
  }

  /**
   * Plays the fleet's plan under each order, until one fails. `rigour` multiplies the orders. Undefined if the search
   * was stopped meanwhile.
   */
  *attempt(fleet: Fleet, rigour: number | 'once' = 1): ScenarioRun<Plan | Fault | undefined> {
    const key = fleet.join();
    const [fault, again] = this.faults.get(key) ?? [];
    // A second try first drains the nodes whose pods were stranded. That meets no demand.
    if (fault && (again || fault.nodes.length === 0)) return this.record(key, fault);
    const draft = this.draft(fleet, fault);
    const steps = JSON.stringify(draft.steps);
    // One that is only a step on the way is played in fewer orders, and so may pass where it once failed.
    const known = this.isBetter(draft) && this.failedPlans.get(steps);
    if (known) return this.record(key, known);
    const run = this.check(draft, rigour === 'once' ? 1 : rigour * this.ordersFor(draft));
    for (;;) {
      const next = run.next();
      if (next.done && !isPlan(next.value)) this.failedPlans.set(steps, next.value);
      if (next.done) return this.record(key, next.value);
      if (this.isStopped) return undefined;
      yield next.value;
    }
  }

  private isBetter({ cost }: { cost: number }): boolean {
    return cost < this.best.cost - 1e-9;
  }

  private record(key: string, outcome: Plan | Fault): Plan | Fault {
    if (!('cause' in outcome)) {
      if (this.isBetter(outcome)) this.best = outcome;
      return outcome;
    }
    this.faults.set(key, [outcome, ...(this.faults.get(key) ?? []).slice(0, 1)]);
    // Room is a matter of luck and of order. A rule is less likely to give way.
    const blame = outcome.cause.code === 'no-room' ? 1 : 3;
    for (const at of new Set(outcome.nodes.flatMap((name) => this.indexes.get(name) ?? [])))
      this.blames[at] = (this.blames[at] as number) + blame;
    return outcome;
  }

  private draft(fleet: Fleet, earlier?: Fault): Draft {
    const { machines, reaches, options } = this.problem;
    const blamed = new Set(earlier?.nodes);
    const removed = this.drainOrder
      .flatMap((at) => (fleet[at] ? [] : (machines[at] as Machine)))
      .sort((a, b) => Number(blamed.has(b.node.name)) - Number(blamed.has(a.node.name)));
    const added = machines.flatMap((machine, at) =>
      machine.template && fleet[at] ? { machine, count: fleet[at] as number } : [],
    );
    const prices = machines.flatMap(({ price }, at) =>
      fleet[at] ? [price && price * (fleet[at] as number)] : [],
    );
    const size: Size = {
      nodes: sumOf(fleet, (count) => count),
      hourly: prices.length > 0 || machines[0]?.price ? sumPrices(prices) : undefined,
    };
    const steps = planSteps({ removed, added }, machines, reaches, options);
    return { ...size, steps, removed, added, fleet, cost: this.costOf(fleet) };
  }

  private ordersFor(draft: Draft): number {
    // A plan that is no better than the best is only a step on the way, and is never offered.
    if (!this.isBetter(draft)) return 1;
    const affordable = Math.floor(PLACEMENTS_FOR_ORDERS / sumOf(draft.removed, ({ pods }) => pods.length));
    const isDoubtful =
      affordable >= SMALL_PLAN || (affordable > USUAL_ORDERS && this.gauge(draft.fleet).tightest > TIGHT);
    return Math.max(FEWEST_ORDERS, Math.min(affordable, isDoubtful ? MOST_ORDERS : USUAL_ORDERS));
  }

  private *check(draft: Draft, orders: number): ScenarioRun<Plan | Fault> {
    const { cluster, settled, options } = this.problem;
    const demanding = draft.nodes <= FEW_NODES ? ORDERS_FOR_DEMANDS : 1;
    // Down to 0, which is the order of a what-if.
    for (let order = orders - 1; ; order--) {
      const chance = order > 0 ? this.chanceOf(order, order === orders - 1) : undefined;
      const result = yield* this.play(cluster, draft.steps, { chance });
      const fault = faultOf(result, settled, options);
      if (fault) return fault;
      const demand =
        (order < demanding || (demanding > 1 && order === orders - 1)) &&
        (yield* this.demands.brokenBy(result.after));
      if (demand) return { cause: { code: 'demand', demand }, nodes: [] };
      if (order === 0) return { ...draft, result, orders };
    }
  }

  /**
   * A drain evicts a node's pods all at once. At worst the largest come last, when the small ones have spread out.
   * Every other order leans that way, which finds a weak plan sooner than chance does.
   */
  private chanceOf(seed: number, isWorst: boolean): Chance {
    const random = seededRandom(seed);
    const leaning = (pod: PodRecord) => this.shareOf(pod) * random();
    return { random, rankOf: isWorst ? this.shareOf : seed % 2 === 0 ? leaning : random };
  }

  private *play(cluster: Cluster, steps: Step[], options: PlayOptions): ScenarioRun<ScenarioResult> {
    const {
      config,
      options: { now },
    } = this.problem;
    const { done, total } = this.progress;
    const run = play(cluster, config, steps, { ...options, now });
    let next = run.next();
    for (let pauses = 0; !next.done; next = run.next())
      if (pauses++ % PAUSES_AS_ONE === 0) yield { ...next.value, done, total };
    const result = next.value;
    // Even a replay that places nothing has to look at the nodes.
    this.spent += result.placements.length + result.unplaced.length + cluster.entries.length / 5 + 60;
    return result;
  }
}

export const isPlan = (outcome: Plan | Fault | undefined): outcome is Plan => !!outcome && 'steps' in outcome;
