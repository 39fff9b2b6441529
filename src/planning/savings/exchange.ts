import { seededRandom } from '../../kube/seeded';
import type { ScenarioRun } from '../../whatif/result';
import { changed, type Fleet, sumOf } from './model';
import { isPlan, type Trials } from './trials';

/** How many plans in a row may fail to save one more node. */
const PATIENCE = 48;
/** Of so many plans that nearly hold, one would pass the usual orders by luck. */
const RIGOUR = 2;
/** A round makes this many exchanges for each node, as far as it may compare pods with nodes. */
const [FOR_EACH_NODE, MOST_COMPARISONS] = [12, 20_000_000];
const BETWEEN_PAUSES = 500_000;

/**
 * Where one more node could go by the sums, whether it can depends on which nodes stay: best those with the pods that
 * are hard to place. This exchanges nodes that go for nodes that stay while that lowers the strain, and plays the result.
 */
export function* exchange(trials: Trials, share: number): ScenarioRun<void> {
  const { machines, sums } = trials.problem;
  const { gauge, best } = trials;
  const comparisons = best.nodes * (1 + sumOf(best.removed, ({ pods }) => pods.length));
  const random = seededRandom(2);
  const movable = machines.flatMap(({ stay, template }, at) => (stay || template ? [] : at));
  const tries = Math.min(FOR_EACH_NODE * movable.length, MOST_COMPARISONS / comparisons);
  // So few would change nothing, and among so many nodes one more is little.
  if (tries < movable.length) return;
  const anyOf = (some: readonly number[]) => some[Math.floor(random() * some.length)];

  function* eased(start: Fleet): ScenarioRun<Fleet> {
    let [fleet, left, { strain }] = [start, sums.of(start), gauge(start)];
    for (let tried = 1; tried < tries && !trials.isStopped; tried++) {
      if (tried % Math.ceil(BETWEEN_PAUSES / comparisons) === 0) yield trials.progress;
      const [goes, stays] = [1, 0].map((count) => anyOf(movable.filter((at) => fleet[at] === count)));
      if (goes === undefined || stays === undefined || left.shortfall([goes], [stays])) continue;
      const next = changed(fleet, [goes], [stays]);
      const own = trials.isWorthTrying(next) ? gauge(next).strain : Infinity;
      // Early on it also takes a little more strain, to get past a choice that no single exchange improves.
      if (own < strain * (1 + 0.5 * random() * (1 - tried / tries) ** 2))
        [fleet, left, strain] = [next, sums.of(next), own];
    }
    return fleet;
  }

  for (let failures = 0; failures < PATIENCE && trials.hasLeft(share); ) {
    const { fleet } = trials.best;
    const left = sums.of(fleet);
    const spare = anyOf(movable.filter((at) => fleet[at] && !left.shortfall([at])));
    if (spare === undefined) return;
    const next = yield* eased(changed(fleet, [spare]));
    // The second try drains the nodes in another order.
    const holds = isPlan(yield* trials.attempt(next, RIGOUR)) || isPlan(yield* trials.attempt(next, RIGOUR));
    failures = holds ? 0 : failures + 1;
  }
}
