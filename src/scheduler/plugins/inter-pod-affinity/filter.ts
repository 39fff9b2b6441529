import { reachOf } from '../../../cluster/groups';
import type { PodRecord } from '../../../cluster/records/records';
import { compareText } from '../../../kube/table';
import { newBytes } from '../../arrays';
import { NO_DOMAIN, type Topology } from '../../node-table';
import type { Affected, Filter, Plugin, PluginContext } from '../../plugin';
import type { BlockingPods, FailureDetail } from '../../plugin-results';
import type { ResidentChange } from '../../pod-change-log';
import { blockingPods } from '../evidence';
import { arrivalsOf, mergeAffected } from '../residents';
import { affinityGroupsReaching, isAnyReaching } from './pods-with-affinity';
import { interPodAffinityScore } from './score';
import { hasTerms, OwnTerm, selectsIncoming, selectsNamespaces, type Term, termsOf } from './terms';

/** Some pods, by the domain that they are in. */
class PodsByDomain {
  total = 0;
  private readonly occupied: Uint8Array;
  private readonly pods = new Map<number, { all: Set<PodRecord>; named?: BlockingPods }>();

  constructor(readonly topology: Topology) {
    this.occupied = newBytes(topology.values.length);
  }

  isAt(node: number): boolean {
    const domain = this.topology.domainOf[node] as number;
    return domain !== NO_DOMAIN && this.occupied[domain] === 1;
  }

  domainAt(node: number): string | undefined {
    return this.topology.values[this.topology.domainOf[node] as number];
  }

  holdersAt(node: number): BlockingPods {
    const here = this.pods.get(this.topology.domainOf[node] as number) ?? { all: new Set() };
    here.named ??= blockingPods([...here.all]);
    return here.named;
  }

  follow({ pod, node, delta }: ResidentChange): Affected {
    const domain = this.topology.domainOf[node] as number;
    if (domain === NO_DOMAIN) return undefined;
    const all = this.pods.get(domain)?.all ?? new Set();
    const before = all.size;
    if (delta > 0) all.add(pod);
    else all.delete(pod);
    this.pods.set(domain, { all });
    this.total += all.size - before;
    this.occupied[domain] = all.size > 0 ? 1 : 0;
    return before === 0 || all.size === 0 ? this.topology.members[domain] : undefined;
  }
}

interface Rule {
  own: OwnTerm;
  presence: PodsByDomain;
}

class AffinityFilter implements Filter {
  readonly keepsCounts = true;
  readonly namespace: string | undefined;
  private readonly wanted: Rule[];
  private readonly avoided: Rule[];
  /** Residents whose own anti-affinity selects the pod, for each topology key. */
  private readonly residentsAvoiding: PodsByDomain[] = [];
  private readonly wantsItself: boolean;
  private supposedAvoiding = 0;

  constructor(
    private readonly pod: PodRecord,
    private readonly context: PluginContext,
  ) {
    this.namespace = reachOf(pod);
    const ruleFor = (term: Term): Rule => ({
      own: new OwnTerm(term, pod.namespace, context),
      presence: new PodsByDomain(context.nodes.topology(term.declared.topologyKey)),
    });
    const { affinity, antiAffinity } = termsOf(pod.spec);
    this.wanted = affinity.map(ruleFor);
    this.avoided = antiAffinity.map(ruleFor);
    this.wantsItself = this.isWanted(pod);
    for (const change of this.wanted[0]?.own.residents() ?? []) this.followWanted(change);
    for (const { own, presence } of this.avoided)
      for (const change of own.residents()) presence.follow(change);
    for (const { namespace, terms, members } of affinityGroupsReaching(context, pod.namespace)) {
      for (const term of terms.antiAffinity) {
        if (!selectsIncoming(term, namespace, pod, context.cluster)) continue;
        const presence = this.residentsAvoidingBy(term);
        for (const change of arrivalsOf([...members], context)) presence.follow(change);
      }
    }
  }

  passes(node: number): boolean {
    for (const { presence } of this.wanted) if (!this.isSatisfied(presence, node)) return false;
    for (const { presence } of this.avoided) if (presence.isAt(node)) return false;
    for (const presence of this.residentsAvoiding) if (presence.isAt(node)) return false;
    return true;
  }

  passesEverywhere(): boolean {
    return this.wanted.length + this.avoided.length + this.residentsAvoiding.length === 0;
  }

  failures(node: number): FailureDetail[] {
    const failures: FailureDetail[] = [];
    const evidence = (presence: PodsByDomain) => ({
      domain: presence.domainAt(node) as string,
      holders: presence.holdersAt(node),
    });
    for (const [index, { own, presence }] of this.wanted.entries()) {
      if (this.isSatisfied(presence, node)) continue;
      failures.push({
        code: 'pod-affinity',
        term: own.term.declared,
        index,
        domain: presence.domainAt(node),
      });
    }
    for (const [index, { own, presence }] of this.avoided.entries()) {
      if (!presence.isAt(node)) continue;
      failures.push({ code: 'pod-anti-affinity', term: own.term.declared, index, ...evidence(presence) });
    }
    for (const presence of this.residentsAvoiding) {
      if (!presence.isAt(node)) continue;
      failures.push({
        code: 'resident-anti-affinity',
        topologyKey: presence.topology.key,
        ...evidence(presence),
      });
    }
    return failures;
  }

  concerns(pod: PodRecord): boolean {
    return (
      (this.wanted.length > 0 && this.isWanted(pod)) ||
      this.avoided.some(({ own }) => own.selects(pod)) ||
      this.termsAvoidingPod(pod).length > 0
    );
  }

  follow(change: ResidentChange): Affected {
    const { pod, supposed } = change;
    let affected = this.wanted.length > 0 ? this.followWanted(change) : undefined;
    for (const { own, presence } of this.avoided) {
      if (own.selects(pod)) affected = mergeAffected(affected, presence.follow(change));
    }
    if (!hasTerms(pod.spec) || (supposed && this.isSkipped())) return affected;
    for (const term of this.termsAvoidingPod(pod)) {
      const presence = this.residentsAvoidingBy(term);
      const before = presence.total;
      affected = mergeAffected(affected, presence.follow(change));
      if (supposed) this.supposedAvoiding += presence.total - before;
    }
    return affected;
  }

  private termsAvoidingPod({ spec, namespace }: PodRecord): Term[] {
    return termsOf(spec).antiAffinity.filter((term) =>
      selectsIncoming(term, namespace, this.pod, this.context.cluster),
    );
  }

  private followWanted(change: ResidentChange): Affected {
    if (!this.isWanted(change.pod)) return undefined;
    const wasFirst = this.isFirstOfItsKind();
    let affected: Affected;
    for (const { presence } of this.wanted) affected = mergeAffected(affected, presence.follow(change));
    return wasFirst === this.isFirstOfItsKind() ? affected : 'all';
  }

  /** A resident counts only if it meets every term. */
  private isWanted(pod: PodRecord): boolean {
    return this.wanted.every(({ own }) => own.selects(pod));
  }

  /** The first of a group of pods that want each other may go anywhere that has the keys. */
  private isFirstOfItsKind(): boolean {
    return this.wantsItself && this.wanted.every(({ presence }) => presence.total === 0);
  }

  private isSatisfied(presence: PodsByDomain, node: number): boolean {
    return presence.isAt(node) || (presence.topology.domainOf[node] !== NO_DOMAIN && this.isFirstOfItsKind());
  }

  /** With nothing to check when the cycle began, upstream skips the plugin, and overlooks nominated pods' terms. */
  private isSkipped(): boolean {
    const avoiding =
      this.residentsAvoiding.reduce((sum, { total }) => sum + total, 0) - this.supposedAvoiding;
    return avoiding === 0 && this.wanted.length === 0 && this.avoided.length === 0;
  }

  private residentsAvoidingBy({ declared: { topologyKey } }: Term): PodsByDomain {
    let presence = this.residentsAvoiding.find(({ topology }) => topology.key === topologyKey);
    if (!presence) {
      presence = new PodsByDomain(this.context.nodes.topology(topologyKey));
      this.residentsAvoiding.push(presence);
      this.residentsAvoiding.sort((a, b) => compareText(a.topology.key, b.topology.key));
    }
    return presence;
  }
}

export const interPodAffinity: Plugin<'InterPodAffinity', 'filter' | 'score'> = {
  name: 'InterPodAffinity',
  weight: 2,
  reads: [{ kinds: ['Namespace'], when: selectsNamespaces }],
  score: interPodAffinityScore,
  filter: (pod, context) => ({
    isSkipped: () => !hasTerms(pod.spec) && !isAnyReaching(context, pod.namespace, 'filtering'),
    inputs: [pod.labelGroup, pod.spec.podAffinity, pod.spec.podAntiAffinity],
    build: () => new AffinityFilter(pod, context),
  }),
};
