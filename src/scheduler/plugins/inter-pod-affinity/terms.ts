import type { IPodAffinityTerm } from 'kubernetes-models/v1';
import type { Cluster } from '../../../cluster/cluster';
import { perRecord } from '../../../cluster/records/per-record';
import type { PodRecord } from '../../../cluster/records/records';
import { namespaceLabels } from '../../../cluster/relations';
import type { PodSpec } from '../../../kube/pod-spec';
import { matches, type Selector, selectorOf } from '../../../kube/selector';
import { EMPTY_TABLE } from '../../../kube/table';
import type { PluginContext } from '../../plugin';
import type { ResidentChange } from '../../pod-change-log';
import { arrivalsOf } from '../residents';

export interface Term {
  declared: IPodAffinityTerm;
  /** Negative for anti-affinity. A required term has none. */
  weight: number;
  selector: Selector | undefined;
  namespaceSelector: Selector | undefined;
}

export interface Terms {
  affinity: Term[];
  antiAffinity: Term[];
  preferred: Term[];
}

const parse = (declared: IPodAffinityTerm, weight = 0): Term => ({
  declared,
  weight,
  selector: selectorOf(declared.labelSelector),
  namespaceSelector: selectorOf(declared.namespaceSelector),
});

const required = (rules: PodSpec['podAffinity']) =>
  (rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []).map((term) => parse(term));

const preferred = (rules: PodSpec['podAffinity'], sign: number) =>
  (rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm, weight }) =>
    parse(podAffinityTerm, sign * weight),
  );

export const termsOf = perRecord(
  (spec: PodSpec): Terms => ({
    affinity: required(spec.podAffinity),
    antiAffinity: required(spec.podAntiAffinity),
    preferred: [...preferred(spec.podAffinity, 1), ...preferred(spec.podAntiAffinity, -1)],
  }),
);

export const hasTerms = (spec: PodSpec): boolean => !!(spec.podAffinity || spec.podAntiAffinity);

export const selectsNamespaces = ({ spec }: PodRecord): boolean =>
  Object.values(termsOf(spec))
    .flat()
    .some(({ namespaceSelector }) => namespaceSelector?.length);

function reaches(term: Term, home: string, namespace: string, cluster: Cluster): boolean {
  const { namespaces } = term.declared;
  if (!term.namespaceSelector)
    return namespaces?.length ? namespaces.includes(namespace) : namespace === home;
  return (
    !!namespaces?.includes(namespace) || matches(term.namespaceSelector, namespaceLabels(cluster, namespace))
  );
}

/** Whether a term of a resident, which lives in `home`, selects the incoming pod. */
export const selectsIncoming = (term: Term, home: string, incoming: PodRecord, cluster: Cluster): boolean =>
  matches(term.selector, incoming.labels) && reaches(term, home, incoming.namespace, cluster);

/** One of the incoming pod's own terms. */
export class OwnTerm {
  private readonly reachesAll: boolean;

  constructor(
    readonly term: Term,
    private readonly home: string,
    private readonly context: PluginContext,
  ) {
    this.reachesAll =
      context.behaviours.namespaceSelectorTriesNoLabels && matches(term.namespaceSelector, EMPTY_TABLE);
  }

  selects({ namespace, labels }: PodRecord): boolean {
    return matches(this.term.selector, labels) && this.reaches(namespace);
  }

  residents(): ResidentChange[] {
    const { cluster } = this.context;
    const { declared, namespaceSelector, selector } = this.term;
    const namespaces =
      namespaceSelector || declared.namespaces?.length
        ? cluster.podNamespaces().filter((namespace) => this.reaches(namespace))
        : [this.home];
    const labelGroups = namespaces.flatMap((namespace) => cluster.selectLabelGroups(namespace, selector));
    return arrivalsOf(cluster.podsIn(labelGroups), this.context);
  }

  private reaches(namespace: string): boolean {
    return this.reachesAll || reaches(this.term, this.home, namespace, this.context.cluster);
  }
}
