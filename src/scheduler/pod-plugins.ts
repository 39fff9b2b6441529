import { claimNamesOf, claimsDevices } from '../cluster/pod-state';
import type { PodRecord } from '../cluster/records/records';
import type { Profile } from './config/profile';
import { FilterResults } from './filter-results';
import type { PluginContext, PluginState, PreFilterResult, Scorer } from './plugin';
import { FILTER_PLUGINS, type FilterName, SCORE_PLUGINS, type ScorerName } from './plugins/registry';

export interface WeightedScorer {
  plugin: ScorerName;
  weight: number;
  scorer: Scorer;
}

/** What each plugin's scorer is called in the cache, where its filter has the plugin's own name. */
const OWNERS = Object.fromEntries(Object.keys(SCORE_PLUGINS).map((name) => [name, `${name} score`]));

/** The plugins that take part in a pod's cycle. They are asked once for all the replicas that come in a row. */
export class PodPlugins {
  readonly preFilters: (PreFilterResult & { plugin: FilterName })[] = [];
  private readonly filterStates: { plugin: FilterName; state: PluginState<FilterResults> }[] = [];
  private scorerStates: { plugin: ScorerName; weight: number; state: PluginState<Scorer> }[] | undefined;
  private isShared: boolean;

  constructor(
    private readonly pod: PodRecord,
    readonly context: PluginContext,
    readonly profile: Profile,
  ) {
    // Its claims may be named after it, and other pods may hold them.
    this.isShared = !claimsDevices(pod) && claimNamesOf(pod).length === 0;
    for (const plugin of profile.preFilters) {
      const result = FILTER_PLUGINS[plugin].preFilter?.(pod, context);
      if (result) this.preFilters.push({ plugin, ...result });
    }
    for (const plugin of profile.filters) {
      const own = FILTER_PLUGINS[plugin].filter(pod, context);
      if (!own) continue;
      const build = () => new FilterResults(plugin, own.build(), context.nodes.size);
      this.filterStates.push({ plugin, state: { inputs: own.inputs, isSkipped: own.isSkipped, build } });
      this.isShared &&= !!own.inputs;
    }
  }

  /** Whether they would answer the same for this pod, if nothing but pods has changed. */
  suit(other: PodRecord, profile: Profile): boolean {
    const { pod } = this;
    return (
      this.isShared &&
      profile === this.profile &&
      other.spec === pod.spec &&
      other.labelGroup === pod.labelGroup &&
      other.demand === pod.demand &&
      other.owner === pod.owner &&
      other.nodeName === pod.nodeName
    );
  }

  filters(): FilterResults[] {
    const results: FilterResults[] = [];
    for (const { plugin, state } of this.filterStates)
      if (!state.isSkipped?.()) results.push(this.context.states.get(plugin, state));
    return results;
  }

  scorers(): WeightedScorer[] {
    this.scorerStates ??= this.askScorers();
    const scorers: WeightedScorer[] = [];
    for (const { plugin, weight, state } of this.scorerStates) {
      const scorer = state.isSkipped?.()
        ? undefined
        : this.context.states.get(OWNERS[plugin] as string, state);
      if (scorer && !scorer.isIdle) scorers.push({ plugin, weight, scorer });
    }
    return scorers;
  }

  private askScorers() {
    const states: PodPlugins['scorerStates'] = [];
    for (const { name: plugin, weight } of this.profile.scorers) {
      const state = SCORE_PLUGINS[plugin].score(this.pod, this.context);
      if (state) states.push({ plugin, weight, state });
      this.isShared &&= !state || !!state.inputs;
    }
    return states;
  }
}
