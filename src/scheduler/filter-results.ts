import type { Failure } from './failure';
import { NodeBits } from './node-bits';
import type { Filter } from './plugin';
import type { FilterName } from './plugins/registry';
import type { ResidentChange } from './pod-change-log';

/** One filter's answer for every node. After a change, only the nodes that it affects are asked again. */
export class FilterResults {
  readonly follow: ((change: ResidentChange) => void) | undefined;
  readonly concerns: Filter['concerns'];
  readonly namespace: Filter['namespace'];
  private readonly refused: NodeBits;
  private allStale = true;

  constructor(
    readonly plugin: FilterName,
    readonly filter: Filter,
    private readonly size: number,
  ) {
    this.refused = new NodeBits(size);
    this.follow = filter.follow && this.update;
    this.namespace = filter.namespace;
    this.concerns = filter.concerns?.bind(filter);
  }

  removeRefused(nodes: NodeBits): void {
    const { refused } = this;
    if (this.allStale && (refused.count > 0 || !this.filter.passesEverywhere?.()))
      for (let node = 0; node < this.size; node++) this.ask(node);
    this.allStale = false;
    if (refused.count > 0) nodes.remove(refused);
  }

  /** Asks the filter itself, so it also holds during a trial. */
  failures(node: number): Failure[] {
    return this.filter.passes(node) ? [] : this.reasons(node);
  }

  /** For a node that is known not to pass. */
  reasons(node: number): Failure[] {
    const failures = this.filter.failures(node) as Failure[];
    for (const failure of failures) failure.plugin = this.plugin;
    return failures;
  }

  private update(change: ResidentChange): void {
    const affected = this.filter.follow?.(change);
    const { alike } = this.filter;
    if (affected === 'all' && !alike) this.allStale = true;
    if (this.allStale) return;
    if (!alike) {
      this.ask(change.node);
      if (affected) for (const node of affected as readonly number[]) this.ask(node);
    } else if (affected) {
      for (const group of affected === 'all' ? alike : [affected]) this.askOnce(group);
    }
  }

  private askOnce(group: readonly number[]): void {
    const { refused } = this;
    const first = group[0] as number;
    const isRefused = !this.filter.passes(first);
    if (isRefused !== refused.has(first))
      for (let at = 0; at < group.length; at++) refused.set(group[at] as number, isRefused);
  }

  private ask(node: number): void {
    this.refused.set(node, !this.filter.passes(node));
  }
}
