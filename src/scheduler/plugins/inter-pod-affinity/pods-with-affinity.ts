import { group, reachOf } from '../../../cluster/groups';
import type { PodRecord } from '../../../cluster/records/records';
import type { PodSpec } from '../../../kube/pod-spec';
import type { PluginContext } from '../../plugin';
import type { ResidentChange } from '../../pod-change-log';
import { hasTerms, type Terms, termsOf } from './terms';

/** Residents of one namespace with the same terms. */
export interface AffinityGroup {
  namespace: string;
  terms: Terms;
  members: Set<PodRecord>;
}

/** The residents that have affinity terms, grouped so that each term is tried once on an incoming pod. */
class PodsWithAffinity {
  /** By `reachOf`, and only for those that have been asked for. */
  private readonly byReach = new Map<string | undefined, AffinityGroup[]>();
  private readonly groups = new Map<string, AffinityGroup>();
  private readonly bySpec = new Map<PodSpec, AffinityGroup>();

  constructor(private readonly context: PluginContext) {}

  reaching(reach: string | undefined): AffinityGroup[] {
    let groups = this.byReach.get(reach);
    if (!groups) {
      groups = [];
      this.byReach.set(reach, groups);
      for (const pod of this.context.cluster.inGroup<'Pod'>(group.withPodAffinity(reach)))
        this.groupOf(pod).members.add(pod);
    }
    return groups;
  }

  follow({ pod, delta }: ResidentChange): void {
    if (hasTerms(pod.spec) && this.byReach.has(reachOf(pod)))
      this.groupOf(pod).members[delta > 0 ? 'add' : 'delete'](pod);
  }

  private groupOf(pod: PodRecord): AffinityGroup {
    const { spec, namespace } = pod;
    const last = this.bySpec.get(spec);
    if (last?.namespace === namespace) return last;
    const key = this.context.states.keyOf(namespace, [spec.podAffinity, spec.podAntiAffinity]);
    let affinityGroup = this.groups.get(key);
    if (!affinityGroup) {
      affinityGroup = { namespace, terms: termsOf(spec), members: new Set() };
      this.groups.set(key, affinityGroup);
      this.byReach.get(reachOf(pod))?.push(affinityGroup);
    }
    this.bySpec.set(spec, affinityGroup);
    return affinityGroup;
  }
}

const residentsOf = (context: PluginContext) =>
  context.states.get('pods with affinity', { inputs: [], build: () => new PodsWithAffinity(context) });

/** The groups whose terms may select a pod of the namespace. */
export function affinityGroupsReaching(context: PluginContext, namespace: string): AffinityGroup[] {
  const residents = residentsOf(context);
  return [...residents.reaching(namespace), ...residents.reaching(undefined)];
}

/** Of a resident's terms, required anti-affinity counts in another pod's filter, and the rest in its score. */
const COUNTS_IN = {
  filtering: ({ terms }: AffinityGroup) => terms.antiAffinity.length > 0,
  scoring: ({ terms }: AffinityGroup) => terms.affinity.length + terms.preferred.length > 0,
};

/** Whether one of those groups has terms that count in this half of a cycle. */
export function isAnyReaching(
  context: PluginContext,
  namespace: string,
  half: keyof typeof COUNTS_IN,
): boolean {
  const residents = residentsOf(context);
  return (
    residents.reaching(namespace).some(COUNTS_IN[half]) || residents.reaching(undefined).some(COUNTS_IN[half])
  );
}
