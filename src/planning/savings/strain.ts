import type { PodRecord } from '../../cluster/records/records';
import { keptApartBy } from './apart';
import { roomBeside } from './machines';
import { amountOf, type Fleet } from './model';
import type { Problem } from './problem';

/** A pod that needs more than this share of the best room that is left will not find it by luck. */
const HOPELESS = 1.3;
/** With each blame on a node, its pods count as this much larger. */
const CAUTION = 0.02;

/** What a pod adds that needs this share of the best room. The tightest pods decide, so the others count for little. */
const strainAt = (fill: number) => Math.min(fill, HOPELESS) ** 6 + Math.max(0, Math.min(fill, 4) - HOPELESS);

/**
 * A quick guess at how near a plan comes to failing, to choose which plans are worth a replay. The nodes are drained
 * in `order`, the largest pod of each last, and a pod takes the node that it fills least, as the scheduler's would.
 * `tightest` is the largest share of a node's free room that a pod took. Through `blames`, by machine, the guess
 * learns from the replays what it leaves out.
 */
export function strainGauge(
  { machines, needs }: Problem,
  order: readonly number[],
  blames: readonly number[],
) {
  const reachOf = new Map(needs.flatMap(({ pods, reach }) => pods.map((pod) => [pod, reach])));
  const free = machines.map(({ room, pods }) => roomBeside(room, pods));
  const groups = new Map<object, { holders: Set<number>; joined: number[] }>();
  /** If no two replicas may share a node: the machines that have one today, and the nodes that get one. */
  function apartOf(pod: PodRecord, at: number) {
    if (!keptApartBy(pod)) return undefined;
    const group = groups.get(pod.spec) ?? { holders: new Set(), joined: [] };
    groups.set(pod.spec, group);
    group.holders.add(at);
    return group;
  }
  const loads = machines.map(({ pods }, at) =>
    pods
      .map((pod) => ({
        cpu: amountOf(pod, 'cpu'),
        memory: amountOf(pod, 'memory'),
        reach: reachOf.get(pod),
        apart: apartOf(pod, at),
      }))
      .sort((a, b) => a.cpu - b.cpu || a.memory - b.memory),
  );
  const isOpen = machines.map(({ node }) => !node.unschedulable);

  return (fleet: Fleet) => {
    const nodes: number[] = [];
    for (const [at, count] of fleet.entries()) for (let n = 0; n < count && isOpen[at]; n++) nodes.push(at);
    const cpus = nodes.map((at) => free[at]?.cpu ?? 0);
    const memories = nodes.map((at) => free[at]?.memory ?? 0);
    for (const { joined } of groups.values()) joined.length = 0;
    let [strain, tightest] = [0, 0];
    for (const from of order) {
      if (fleet[from]) continue;
      const caution = 1 + CAUTION * (blames[from] as number);
      for (const { cpu, memory, reach, apart } of loads[from] ?? []) {
        // Neither the request nor the room may be zero, or a pod that asks for none would get no node.
        const [perCpu, perMemory] = [1 / (cpu || 1e-9), 1 / (memory || 1e-9)];
        let [best, most] = [-1, 0];
        for (let node = 0; node < nodes.length; node++) {
          const byCpu = ((cpus[node] as number) + 1e-3) * perCpu;
          const byMemory = ((memories[node] as number) + 1e-3) * perMemory;
          if (byCpu <= most || byMemory <= most) continue;
          const at = nodes[node] as number;
          if ((reach && !reach[at]) || (apart && (apart.holders.has(at) || apart.joined.includes(node))))
            continue;
          best = node;
          most = Math.min(byCpu, byMemory);
        }
        tightest = Math.max(tightest, 1 / most);
        strain += strainAt(caution / most);
        if (best < 0) continue;
        cpus[best] = Math.max(0, (cpus[best] as number) - cpu);
        memories[best] = Math.max(0, (memories[best] as number) - memory);
        apart?.joined.push(best);
      }
    }
    return { strain, tightest };
  };
}
