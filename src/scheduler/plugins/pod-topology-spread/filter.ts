import type { PodRecord } from '../../../cluster/records/records';
import { compareText } from '../../../kube/table';
import { NO_DOMAIN, type Topology } from '../../node-table';
import type { Affected, Filter, Plugin, PluginContext } from '../../plugin';
import type { FailureDetail } from '../../plugin-results';
import type { ResidentChange } from '../../pod-change-log';
import { arrivalsOf, mergeAffected } from '../residents';
import {
  type Constraint,
  eligibleNodes,
  isCounted,
  type Spreading,
  selectsAny,
  spreadingOf,
} from './constraints';
import { DEFAULT_SELECTOR_READS } from './default-selector';
import { podTopologySpreadScore } from './score';

/** One hard constraint's count in each domain. */
class Skew {
  readonly topology: Topology;
  private readonly domainOf: Int32Array;
  private readonly eligible: Uint8Array;
  private readonly domains: number[];
  private readonly counts: Int32Array;
  private readonly namespace: string;
  private readonly hasEnoughDomains: boolean;
  /** How far above the minimum a domain's count may be, and still take the pod. */
  private readonly slack: number;
  private least = 0;
  private atLeast = 0;
  private listed: { value: string; count: number }[] | undefined;

  constructor(
    pod: PodRecord,
    private readonly constraint: Constraint,
    spreading: Spreading,
    context: PluginContext,
  ) {
    const { declared, selector, matchesSelf } = constraint;
    this.namespace = pod.namespace;
    this.topology = context.nodes.topology(declared.topologyKey);
    this.domainOf = this.topology.domainOf;
    this.eligible = eligibleNodes(pod, constraint, spreading, context);
    const { members } = this.topology;
    this.domains = [...members.keys()].filter((domain) =>
      members[domain]?.some((node) => this.eligible[node]),
    );
    this.counts = new Int32Array(members.length);
    this.hasEnoughDomains = this.domains.length >= (declared.minDomains ?? 1);
    this.slack = declared.maxSkew - (matchesSelf ? 1 : 0);
    this.findLeast();
    for (const change of arrivalsOf(context.cluster.selectPods(pod.namespace, selector), context))
      this.follow(change);
  }

  passes(node: number): boolean {
    const domain = this.domainOf[node] as number;
    return domain !== NO_DOMAIN && (this.counts[domain] as number) - this.minimum <= this.slack;
  }

  follow(change: ResidentChange): Affected {
    const { node, delta, supposed } = change;
    if (!this.eligible[node] || !isCounted(change, this.namespace, this.constraint.selector))
      return undefined;
    const domain = this.domainOf[node] as number;
    const [passed, minimum] = [this.passes(node), this.minimum];
    const before = this.counts[domain] as number;
    this.counts[domain] = before + delta;
    if (!supposed) this.listed = undefined;
    if (before + delta === this.least) this.atLeast++;
    else if (before === this.least && (delta < 0 || --this.atLeast === 0)) this.findLeast();
    if (this.minimum !== minimum) return 'all';
    return this.passes(node) === passed ? undefined : this.topology.members[domain];
  }

  failure(node: number): FailureDetail {
    const { index, declared, selector = [], matchesSelf } = this.constraint;
    const { topologyKey, maxSkew, minDomains = 1 } = declared;
    const domain = this.domainOf[node] as number;
    if (domain === NO_DOMAIN) return { code: 'spread-label-missing', topologyKey, index };
    const count = this.counts[domain] as number;
    const { minimum } = this;
    return {
      code: 'spread-skew',
      topologyKey,
      index,
      selector,
      domain: this.topology.values[domain] as string,
      count,
      minimum,
      skew: count + (matchesSelf ? 1 : 0) - minimum,
      maxSkew,
      minDomains,
      domains: this.list(),
    };
  }

  /** Each domain's count. It is kept through a trial, so ask for it before one. */
  list(): readonly { value: string; count: number }[] {
    this.listed ??= this.domains
      .map((domain) => ({
        value: this.topology.values[domain] as string,
        count: this.counts[domain] as number,
      }))
      .sort((a, b) => compareText(a.value, b.value));
    return this.listed;
  }

  private get minimum(): number {
    return this.hasEnoughDomains ? this.least : 0;
  }

  private findLeast(): void {
    // Not Infinity, which would make the field a float.
    this.least = 2 ** 30 - 1;
    for (const domain of this.domains) {
      const count = this.counts[domain] as number;
      if (count < this.least) [this.least, this.atLeast] = [count, 0];
      if (count === this.least) this.atLeast++;
    }
  }
}

function spreadFilter(pod: PodRecord, spreading: Spreading, context: PluginContext): Filter {
  const skews = spreading.constraints.map((constraint) => new Skew(pod, constraint, spreading, context));
  return {
    alike: skews.length === 1 ? skews[0]?.topology.members : undefined,
    passes(node) {
      for (const skew of skews) if (!skew.passes(node)) return false;
      return true;
    },
    failures: (node) => skews.filter((skew) => !skew.passes(node)).map((skew) => skew.failure(node)),
    concerns: selectsAny(spreading, pod.namespace),
    namespace: pod.namespace,
    keepsCounts: true,
    follow(change) {
      let affected: Affected;
      for (const skew of skews) {
        if (change.supposed) skew.list();
        affected = mergeAffected(affected, skew.follow(change));
      }
      return affected;
    },
  };
}

export const podTopologySpread: Plugin<'PodTopologySpread', 'filter' | 'score'> = {
  name: 'PodTopologySpread',
  weight: 2,
  reads: DEFAULT_SELECTOR_READS,
  score: podTopologySpreadScore,
  filter(pod, context) {
    const spreading = spreadingOf(pod, context, 'DoNotSchedule');
    return spreading && { inputs: spreading.inputs, build: () => spreadFilter(pod, spreading, context) };
  },
};
