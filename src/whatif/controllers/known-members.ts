import type { Cluster } from '../../cluster/cluster';
import type { PodRecord, Records } from '../../cluster/records/records';
import { objectKey } from '../../kube/object';

type StatefulSet = Records['StatefulSet'];

/** What the controller found when it last looked at a set, less what has changed since. */
export class Members {
  /** Set once the pods were just the members, and all healthy. `old` are yet to get the revision, the next one last. */
  whole: { revision: string; old: PodRecord[]; changed: Set<string> } | undefined;
  /** From the first ordinal on: 1 for a pod that is known to be healthy. */
  private healthy = new Uint8Array(0);

  constructor(
    readonly set: StatefulSet,
    private readonly start: number,
  ) {}

  /** The lowest ordinal, from this one on, that is not known to have a healthy pod. */
  nextInDoubt(ordinal: number): number {
    const { start } = this;
    const at = this.healthy.indexOf(0, ordinal - start);
    return at < 0 ? Math.max(ordinal, start + this.healthy.length) : start + at;
  }

  markHealthy(ordinal: number): void {
    const at = ordinal - this.start;
    if (at >= this.healthy.length) {
      const longer = new Uint8Array(2 * at + 1);
      longer.set(this.healthy);
      this.healthy = longer;
    }
    this.healthy[at] = 1;
  }

  follow(name: string, ordinal: number): void {
    const at = ordinal - this.start;
    if (this.healthy[at]) this.healthy[at] = 0;
    this.whole?.changed.add(name);
  }
}

/** Remembers each StatefulSet's members, so that starting, evicting or updating n of them in turn does not take n² steps. */
export class KnownMembers {
  private readonly bySet = new Map<string, Members>();

  constructor(cluster: Cluster) {
    cluster.subscribe(({ kind, before, after }) => {
      if (kind !== 'Pod' || this.bySet.size === 0) return;
      const { namespace, name } = (after ?? before) as PodRecord;
      const dash = name.lastIndexOf('-');
      // A pod that the set does not own still takes the ordinal of its name.
      this.bySet.get(objectKey(namespace, name.slice(0, dash)))?.follow(name, Number(name.slice(dash + 1)));
    });
  }

  of(set: StatefulSet, firstOrdinal: number): Members {
    const known = this.bySet.get(set.key);
    const members = known?.set === set ? known : new Members(set, firstOrdinal);
    this.bySet.set(set.key, members);
    return members;
  }
}
