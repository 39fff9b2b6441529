import { reachOf } from '../cluster/groups';
import type { PodRecord } from '../cluster/records/records';
import { newBytes } from './arrays';

const SHORTEST = 2048;
/** Pods of further types all get the last number, and are never skipped. */
const MOST_TYPES = 2048;
/** Stands for the namespace of a pod whose terms may reach others. */
const ANYWHERE = -1;
const [UNASKED, CONCERNED, INDIFFERENT] = [0, 1, 2];

export interface ResidentChange {
  pod: PodRecord;
  node: number;
  delta: 1 | -1;
  /** Part of a trial, for preemption or a nominated pod, that will be undone. */
  supposed: boolean;
}

/** State that is kept up to date as pods come and go. */
export interface PodFollower {
  /** Left out by a state that does not care which pods are where. */
  follow?(change: ResidentChange): unknown;
  /** False if `follow` would do nothing for any pod with this namespace, labels and pod affinity. */
  concerns?(pod: PodRecord): boolean;
  /** Set if no pod of another namespace concerns it, unless by affinity terms that name namespaces. */
  readonly namespace?: string;
}

/** A follower's place in the log, and which types of pod it has said that it can skip. */
export interface LogPosition {
  seen: number;
  interest?: Uint8Array;
}

/** The pods that came and went lately. A state catches up when it is next used, so a placement costs the same however many there are. */
export class PodChangeLog {
  private changes: ResidentChange[] = [];
  private types: number[] = [];
  private namespaces: number[] = [];
  private forgotten = 0;
  private readonly namespaceIds = new Map<string, number>();
  private readonly typeByKey = new Map<string, number>();
  private readonly longest: number;

  /** `keyOf` is equal for pods that every `concerns` treats alike. */
  constructor(
    nodeCount: number,
    private readonly keyOf: (pod: PodRecord) => string,
  ) {
    // Past this, building afresh is quicker than catching up.
    this.longest = Math.max(SHORTEST, 2 * nodeCount);
  }

  get end(): number {
    return this.forgotten + this.changes.length;
  }

  record(change: ResidentChange): void {
    const { labelGroup, spec } = change.pod;
    const last = this.changes.at(-1)?.pod;
    const isLikeLast = last?.labelGroup === labelGroup && last.spec === spec;
    this.types.push(isLikeLast ? (this.types.at(-1) as number) : this.typeOf(change.pod));
    this.namespaces.push(isLikeLast ? (this.namespaces.at(-1) as number) : this.idOf(reachOf(change.pod)));
    if (this.changes.push(change) < 2 * this.longest) return;
    this.changes = this.changes.slice(this.longest);
    this.types = this.types.slice(this.longest);
    this.namespaces = this.namespaces.slice(this.longest);
    this.forgotten += this.longest;
  }

  /** Returns false if the follower has fallen too far behind. */
  catchUp(follower: PodFollower, position: LogPosition): boolean {
    if (!follower.follow || position.seen === this.end) return true;
    if (position.seen < this.forgotten) return false;
    // One that cares for few pods is built from those few, far sooner than it passes over all the others.
    if (follower.concerns && this.end - position.seen > this.longest / 4) return false;
    const { changes, types, namespaces } = this;
    const own = this.idOf(follower.namespace);
    for (let at = position.seen - this.forgotten; at < changes.length; at++) {
      if (own !== ANYWHERE && namespaces[at] !== own && namespaces[at] !== ANYWHERE) continue;
      const change = changes[at] as ResidentChange;
      const type = types[at] as number;
      if (follower.concerns && type < MOST_TYPES) {
        position.interest ??= newBytes(MOST_TYPES);
        const { interest } = position;
        if (interest[type] === UNASKED)
          interest[type] = follower.concerns(change.pod) ? CONCERNED : INDIFFERENT;
        if (interest[type] === INDIFFERENT) continue;
      }
      follower.follow(change);
    }
    position.seen = this.end;
    return true;
  }

  private idOf(namespace: string | undefined): number {
    if (namespace === undefined) return ANYWHERE;
    if (!this.namespaceIds.has(namespace)) this.namespaceIds.set(namespace, this.namespaceIds.size);
    return this.namespaceIds.get(namespace) as number;
  }

  private typeOf(pod: PodRecord): number {
    const key = this.keyOf(pod);
    const type = this.typeByKey.get(key) ?? this.typeByKey.size;
    if (type < MOST_TYPES) this.typeByKey.set(key, type);
    return type;
  }
}
