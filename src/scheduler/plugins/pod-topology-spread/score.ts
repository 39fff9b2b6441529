import type { PodRecord } from '../../../cluster/records/records';
import { HOSTNAME_LABEL } from '../../../kube/selector';
import { groupBy } from '../../../kube/table';
import { newIntegers } from '../../arrays';
import type { NodeBits } from '../../node-bits';
import { NO_DOMAIN, type Topology } from '../../node-table';
import type { ClassScorer, ExtensionPoints, PluginContext } from '../../plugin';
import type { ScoreCalculation } from '../../plugin-results';
import type { ResidentChange } from '../../pod-change-log';
import { residentNodeOf } from '../residents';
import { MAX_SCORE } from '../scorers';
import {
  type Constraint,
  countsIfSelected,
  eligibleNodes,
  isCounted,
  type Spreading,
  selectsAny,
  spreadingOf,
} from './constraints';
import { type NodeClasses, placesOf } from './node-classes';

/** One soft constraint's counts. For hostnames each node is a domain, whatever its label says. */
class Term {
  readonly topology: Topology;
  readonly byNode: boolean;
  /** How many domains the last scored nodes were in. */
  domains = 0;
  private weight = 0;
  private readonly eligible: Uint8Array | undefined;
  /** By slot, from NO_DOMAIN up. */
  private readonly counts: Int32Array;
  /** The domain of the nodes without the label, which is also that of an empty value. */
  private readonly unlabelled: number;

  constructor(
    pod: PodRecord,
    readonly constraint: Constraint,
    spreading: Spreading,
    context: PluginContext,
  ) {
    const { topologyKey } = constraint.declared;
    this.topology = context.nodes.topology(topologyKey);
    this.byNode = topologyKey === HOSTNAME_LABEL;
    this.eligible = this.byNode ? undefined : eligibleNodes(pod, constraint, spreading, context);
    this.unlabelled = this.byNode ? NO_DOMAIN : this.topology.values.indexOf('');
    this.counts = newIntegers(1 + (this.byNode ? context.nodes.size : this.topology.values.length));
  }

  count(node: number, delta: number): void {
    if (this.eligible?.[node] !== 0) this.counts[1 + this.slotOf(node)] = this.countAt(node) + delta;
  }

  countAt(node: number): number {
    return this.counts[1 + this.slotOf(node)] as number;
  }

  /** `samples` stand for the `scored` nodes. */
  weigh(samples: readonly number[], scored: number): void {
    this.domains = this.byNode ? scored : new Set(samples.map((node) => this.slotOf(node))).size;
    this.weight = Math.log(this.domains + 2);
  }

  /** This constraint's part of the node's raw score. */
  partAt(node: number): number {
    if (this.topology.domainOf[node] === NO_DOMAIN) return 0;
    return this.countAt(node) * this.weight + (this.constraint.declared.maxSkew - 1);
  }

  private slotOf(node: number): number {
    const domain = this.topology.domainOf[node] as number;
    return this.byNode ? node : domain === NO_DOMAIN ? this.unlabelled : domain;
  }
}

/** Nodes in the same domains, with as many of the pods on them, score alike. */
class SpreadScorer implements ClassScorer {
  readonly concerns: (pod: PodRecord) => boolean;
  private readonly terms: Term[];
  readonly namespace: string;
  private readonly places: NodeClasses;
  /** By node: its place, plus the number of places for each pod that a hostname constraint counts on it. */
  readonly classOf: Int32Array;
  classes: number;
  private readonly byDefault: boolean;
  private least = 0;
  private most = 0;

  constructor(pod: PodRecord, spreading: Spreading, context: PluginContext) {
    this.terms = spreading.constraints.map((constraint) => new Term(pod, constraint, spreading, context));
    this.concerns = selectsAny(spreading, pod.namespace);
    this.namespace = pod.namespace;
    this.places = placesOf(spreading, context);
    this.classOf = newIntegers(context.nodes.size);
    this.classOf.set(this.places.placeOf);
    this.classes = this.places.count;
    this.byDefault = pod.spec.spreadConstraints.length === 0;
    for (const [selector, terms] of groupBy(this.terms, ({ constraint }) => constraint.selector)) {
      for (const other of context.cluster.selectPods(pod.namespace, selector)) {
        const node = countsIfSelected(other, selector) ? residentNodeOf(other, context) : -1;
        if (node >= 0) for (const term of terms) this.count(term, node, 1);
      }
    }
  }

  follow(change: ResidentChange): void {
    for (const term of this.terms)
      if (isCounted(change, this.namespace, term.constraint.selector))
        this.count(term, change.node, change.delta);
  }

  private count(term: Term, node: number, delta: number): void {
    term.count(node, delta);
    if (!term.byNode) return;
    const moved = (this.classOf[node] as number) + delta * this.places.count;
    this.classOf[node] = moved;
    this.classes = Math.max(this.classes, moved + 1);
  }

  scoresOf(samples: readonly number[], feasible: NodeBits): number[] {
    const { isIgnored } = this.places;
    const scored = samples.filter((node) => !isIgnored(node));
    let { count } = feasible;
    if (scored.length < samples.length) for (const node of feasible.list()) if (isIgnored(node)) count--;
    for (const term of this.terms) term.weigh(scored, count);
    const raws = scored.map((node) => this.rawAt(node));
    const most = raws.reduce((a, b) => Math.max(a, b), 0);
    const least = raws.reduce((a, b) => Math.min(a, b), most);
    this.least = least;
    this.most = most;
    return samples.map((node) => {
      if (isIgnored(node)) return 0;
      return most === 0 ? MAX_SCORE : Math.floor((MAX_SCORE * (most + least - this.rawAt(node))) / most);
    });
  }

  addScores(feasible: NodeBits, weight: number, totals: Int32Array): void {
    const scores = this.scoresOf([...feasible.list()], feasible);
    for (const [at, node] of feasible.list().entries())
      totals[node] = (totals[node] as number) + weight * (scores[at] as number);
  }

  working(node: number): ScoreCalculation {
    const terms = this.terms.map((term) => ({
      topologyKey: term.topology.key,
      domain: term.topology.values[term.topology.domainOf[node] as number],
      count: term.countAt(node),
      domains: term.domains,
      maxSkew: term.constraint.declared.maxSkew,
    }));
    const { byDefault, least, most } = this;
    const raw = this.places.isIgnored(node) ? undefined : this.rawAt(node);
    return { type: 'spread', byDefault, terms, raw, least, most };
  }

  private rawAt(node: number): number {
    let sum = 0;
    for (const term of this.terms) sum += term.partAt(node);
    return Math.round(sum);
  }
}

export const podTopologySpreadScore: ExtensionPoints['score'] = (pod, context) => {
  const spreading = spreadingOf(pod, context, 'ScheduleAnyway');
  return spreading && { inputs: spreading.inputs, build: () => new SpreadScorer(pod, spreading, context) };
};
