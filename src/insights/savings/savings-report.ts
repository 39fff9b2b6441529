import { roundPrice, sumPrices } from '../../cluster/nodes/prices';
import { countOf, formatNumber, formatPercent } from '../../kube/format';
import type { Plan, Size, Terms } from '../../planning/savings/model';
import type { Savings } from '../../planning/savings/search';
import type { ScenarioRun } from '../../whatif/result';
import type { InsightContext } from '../context';
import { formatMoney, hourlyAndMonthly } from '../text/money';
import { joined, type Sentence, say } from '../text/sentence';
import { distinctSentences } from '../whatif/caveats';
import { kindsOfScenario } from '../whatif/kinds-read';
import { scenarioReport } from '../whatif/report';
import type { VerdictText } from '../whatif/report-types';
import { withUnreadKinds } from '../whatif/unread-kinds';
import { markedNodesText, markedText, planCaveats, rolledText, unmetText } from './cautions';
import { stagesOf } from './stages';
import { stayRows } from './stay-text';

export const sizeOf = ({ nodes, hourly }: Size): Size => ({ nodes, hourly });

/** "These 13 nodes could be 9, for 31% less." */
export function savingsHeadline(before: Size, after: Size): Sentence {
  const these = before.nodes === 1 ? 'This node' : `These ${countOf(before.nodes, 'node')}`;
  const less = before.hourly && after.hourly !== undefined && formatPercent(1 - after.hourly / before.hourly);
  // Where a node has no price the share is unknown, and more nodes would not read as a saving.
  if (after.nodes === before.nodes || (!less && after.nodes > before.nodes))
    return say`${these} could cost ${less ? `${less} less` : 'less'}, with other types.`;
  return say`${these} could be ${after.nodes}${less ? `, for ${less} less` : ''}.`;
}

/** For an hour. It is known even where nodes that stay have no price. */
export function savingOf({ removed, added }: Plan): number | undefined {
  const gone = sumPrices(removed.map(({ price }) => price));
  const bought = sumPrices(added.map(({ machine, count }) => (machine.price ?? 0) * count)) ?? 0;
  return gone === undefined ? undefined : roundPrice(gone - bought);
}

function headlineOf({ before, plan, ended }: Savings): Sentence {
  if (before.nodes === 0) return say`There are no nodes to save on.`;
  if (plan !== before) return savingsHeadline(before, plan);
  if (ended === 'stopped') return say`The search was stopped before it had a plan.`;
  return before.nodes === 1
    ? say`This node has to stay.`
    : say`No plan was found that saves on these ${before.nodes} nodes.`;
}

function planText({ prices }: InsightContext, { before, plan }: Savings): Sentence {
  if (plan === before) return [];
  const saving = savingOf(plan);
  const bought = plan.nodes - before.nodes + plan.removed.length;
  const moved = plan.removed.reduce((sum, { pods }) => sum + pods.length, 0);
  return joined([
    say`The plan removes ${countOf(plan.removed.length, 'node')}${bought > 0 && `, adds ${formatNumber(bought)}`} and moves ${moved > 0 ? countOf(moved, 'pod') : 'no pod'}${saving !== undefined && `, which saves ${hourlyAndMonthly(saving, prices)}`}.`,
    moved > 0 &&
      say`It was played to the end in ${plan.orders} orders of ties and evictions, and every pod found a node in each.`,
  ]);
}

function floorText({ prices }: InsightContext, { floor, plan }: Savings): Sentence {
  if (floor.hourly === undefined || plan.hourly === undefined) {
    return floor.nodes < plan.nodes
      ? say`The sums of the requests alone would allow ${countOf(floor.nodes, 'node')}.`
      : say`The sums of the requests allow no fewer.`;
  }
  return floor.hourly < plan.hourly
    ? say`The sums of the requests alone would allow ${formatMoney(floor.hourly, prices)} an hour, against ${formatMoney(plan.hourly, prices)}. That assumes any pod may run anywhere, and that you can buy part of a node.`
    : say`The sums of the requests allow no less.`;
}

export function* savingsReport(context: InsightContext, savings: Savings, terms: Terms) {
  const { before, plan, floor } = savings;
  const played = yield* scenarioReport(context, plan.steps, plan.result, 0);
  const stays = stayRows(savings, terms);
  const findings = (isWarning: boolean) =>
    played.findings.flatMap(({ tone, text }) => ((tone !== 'info') === isWarning ? [text] : []));
  const warnings = [
    ...unmetText(context, savings, terms),
    ...(played.outages.length > 0 ? [played.outages] : []),
    ...markedNodesText(context, plan),
    ...markedText(context, plan),
    ...rolledText(context, plan),
    ...findings(true),
  ];
  const verdict: VerdictText = {
    tone: savings.unmet.length > 0 || (savings.ended === 'stopped' && plan === before) ? 'warning' : 'ok',
    headline: headlineOf(savings),
    detail: planText(context, savings),
    caveats: distinctSentences([
      ...planCaveats(context, savings, terms),
      ...findings(false),
      ...played.caveats,
    ]),
  };
  const reads = [
    ...kindsOfScenario(plan.steps, plan.result),
    { kind: 'PersistentVolume', minor: true },
    ...(terms.hpaMax ? [{ kind: 'HorizontalPodAutoscaler' }] : []),
  ];
  const held = withUnreadKinds(context.cluster, 'What could be saved', reads, verdict);
  const isUnknown = held.tone === 'unknown';
  return {
    ...held,
    detail: isUnknown ? [] : held.detail,
    /** Absent if too little could be read. */
    answer: isUnknown
      ? undefined
      : {
          before: sizeOf(before),
          after: sizeOf(plan),
          floor,
          warnings,
          distance: before.nodes > 0 ? floorText(context, savings) : [],
          stays,
          stages: stagesOf(context, plan, terms),
          steps: plan.steps,
          orders: plan.orders,
          unmet: savings.unmet.map(({ demand }) => demand),
          ended: savings.ended,
        },
  };
}

export type SavingsReport =
  ReturnType<typeof savingsReport> extends ScenarioRun<infer Report> ? Report : never;
