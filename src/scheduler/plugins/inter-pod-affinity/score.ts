import { reachOf } from '../../../cluster/groups';
import type { PodRecord } from '../../../cluster/records/records';
import type { NodeBits } from '../../node-bits';
import { NO_DOMAIN, type Topology } from '../../node-table';
import type { ExtensionPoints, PluginContext, Scorer } from '../../plugin';
import type { ScoreCalculation } from '../../plugin-results';
import type { ResidentChange } from '../../pod-change-log';
import { arrivalsOf } from '../residents';
import { MAX_SCORE } from '../scorers';
import { affinityGroupsReaching, isAnyReaching } from './pods-with-affinity';
import { hasTerms, OwnTerm, selectsIncoming, type Term, type Terms, termsOf } from './terms';

class AffinityScorer implements Scorer {
  readonly namespace: string | undefined;
  private readonly own: OwnTerm[];
  private readonly weights = new Map<string, { topology: Topology; byDomain: Int32Array }>();
  /** Shared by every affinity scorer, and so good only until another one scores. */
  private readonly sums: Int32Array;
  private matches = 0;
  private least = 0;
  private most = 0;

  constructor(
    private readonly pod: PodRecord,
    private readonly context: PluginContext,
  ) {
    this.namespace = reachOf(pod);
    this.own = termsOf(pod.spec).preferred.map((term) => new OwnTerm(term, pod.namespace, context));
    this.sums = context.states.fact('Node', 'affinity sums', () => new Int32Array(context.nodes.size));
    for (const own of this.own)
      for (const change of own.residents()) this.count(own.term, own.term.weight, change);
    for (const { namespace, terms, members } of affinityGroupsReaching(context, pod.namespace)) {
      this.forEachSelectingTerm(terms, namespace, (term, weight) => {
        for (const change of arrivalsOf([...members], context)) this.count(term, weight, change);
      });
    }
  }

  concerns(pod: PodRecord): boolean {
    const { preferred, affinity } = termsOf(pod.spec);
    return (
      this.own.some((own) => own.selects(pod)) ||
      [...preferred, ...affinity].some((term) =>
        selectsIncoming(term, pod.namespace, this.pod, this.context.cluster),
      )
    );
  }

  follow(change: ResidentChange): void {
    const { pod } = change;
    for (const own of this.own) if (own.selects(pod)) this.count(own.term, own.term.weight, change);
    if (!hasTerms(pod.spec)) return;
    this.forEachSelectingTerm(termsOf(pod.spec), pod.namespace, (term, weight) =>
      this.count(term, weight, change),
    );
  }

  get isIdle(): boolean {
    return this.matches === 0;
  }

  addScores(nodes: NodeBits, weight: number, totals: Int32Array): void {
    const feasible = nodes.list();
    const sums = this.sums.fill(0);
    let least = 0;
    let most = 0;
    for (const { topology, byDomain } of this.weights.values()) {
      const { domainOf } = topology;
      // Each key's pass finds the range anew, and the last one's stands.
      least = 2 ** 30;
      most = -least;
      for (let at = 0; at < feasible.length; at++) {
        const node = feasible[at] as number;
        const domain = domainOf[node] as number;
        const sum = (sums[at] as number) + (domain === NO_DOMAIN ? 0 : (byDomain[domain] as number));
        sums[at] = sum;
        if (sum < least) least = sum;
        if (sum > most) most = sum;
      }
    }
    for (let at = 0; at < feasible.length && most > least; at++) {
      const node = feasible[at] as number;
      // Divided before it is scaled, as upstream does: 29 of 100 scores 28.
      const score = (MAX_SCORE * (((sums[at] as number) - least) / (most - least))) | 0;
      totals[node] = (totals[node] as number) + Math.imul(weight, score);
    }
    this.least = least;
    this.most = most;
  }

  working(node: number): ScoreCalculation {
    let sum = 0;
    for (const { topology, byDomain } of this.weights.values())
      sum += byDomain[topology.domainOf[node] as number] ?? 0;
    return { type: 'pod-affinity', sum, least: this.least, most: this.most };
  }

  /** Calls `counts` for each of a resident's terms that selects the incoming pod. */
  private forEachSelectingTerm(
    terms: Terms,
    home: string,
    counts: (term: Term, weight: number) => void,
  ): void {
    const { cluster, args } = this.context;
    for (const term of terms.preferred)
      if (selectsIncoming(term, home, this.pod, cluster)) counts(term, term.weight);
    if (args.hardPodAffinityWeight <= 0) return;
    for (const term of terms.affinity) {
      if (selectsIncoming(term, home, this.pod, cluster)) counts(term, args.hardPodAffinityWeight);
    }
  }

  private count({ declared: { topologyKey } }: Term, weight: number, { node, delta }: ResidentChange): void {
    const topology = this.context.nodes.topology(topologyKey);
    const domain = topology.domainOf[node] as number;
    if (domain === NO_DOMAIN) return;
    if (!this.weights.has(topologyKey)) {
      this.weights.set(topologyKey, { topology, byDomain: new Int32Array(topology.values.length) });
    }
    const byDomain = this.weights.get(topologyKey)?.byDomain as Int32Array;
    byDomain[domain] = (byDomain[domain] as number) + delta * weight;
    this.matches += delta;
  }
}

export const interPodAffinityScore: ExtensionPoints['score'] = (pod, context) => {
  const { spec, labelGroup } = pod;
  const hasPreferences = hasTerms(spec) && termsOf(spec).preferred.length > 0;
  if (!hasPreferences && context.args.ignorePreferredTermsOfExistingPods) return undefined;
  return {
    isSkipped: () => !hasPreferences && !isAnyReaching(context, pod.namespace, 'scoring'),
    inputs: [labelGroup, spec.podAffinity, spec.podAntiAffinity, context.args.hardPodAffinityWeight],
    build: () => new AffinityScorer(pod, context),
  };
};
