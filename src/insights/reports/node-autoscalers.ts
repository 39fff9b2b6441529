import { countOf } from '../../kube/format';
import { groupBy } from '../../kube/table';
import type { NodeVerdict } from '../node-autoscalers/replay';
import type { NodeAutoscalerReport } from '../node-autoscalers/report';
import { andMore, bullets, type Report, type ReportItem, section } from '../text/report';
import { joined, say } from '../text/sentence';
import { keyLink, nodeLink } from '../text/words';

/** Of the nodes that stay for one reason, or that can go. */
export const MOST_LISTED = 20;

const NOTHING_TO_DO = ['NotUnderutilized', 'NotAutoscaled'];

function itemOf({ node, why, detail, remedy, command, drainRisks = [], said = [] }: NodeVerdict): ReportItem {
  return {
    label: say`${nodeLink(node)}:`,
    text: joined([say`${why}.`, detail]),
    details: [
      ...drainRisks,
      remedy,
      command !== undefined && { verbatim: command },
      ...said.map(({ reason, message }) => ({ caption: `Its event ${reason}`, quote: message })),
    ],
  };
}

function listOf(nodes: readonly NodeVerdict[], most: number) {
  // The advice for a busy node is the same for each, and is on its page.
  const items = nodes
    .slice(0, most)
    .map((each) => itemOf(NOTHING_TO_DO.includes(each.reason ?? '') ? { ...each, remedy: undefined } : each));
  return [{ items }, andMore(nodes.length - items.length, 'node')];
}

const waitingList = (groups: NodeAutoscalerReport['notHelped']) =>
  bullets(
    groups.map(
      ({ workload, pods, why }) =>
        say`${workload.kind !== 'Pod' && `${countOf(pods.length, 'pod')} of `}${keyLink(workload)}: ${why}`,
    ),
  );

export function nodeAutoscalerLayout(report: NodeAutoscalerReport, most: number): Report {
  const { headline, detail, nodes, growth, notHelped, pace, caveats } = report;
  const going = nodes
    .filter(({ removable }) => removable)
    .sort((a, b) => (b.drainRisks?.length ?? 0) - (a.drainRisks?.length ?? 0));
  const isDull = (reason = '') => Number(NOTHING_TO_DO.includes(reason));
  const staying = groupBy(
    nodes.filter(({ removable }) => !removable),
    ({ reason }) => reason,
  );
  return {
    title: 'Node autoscalers',
    headline,
    detail,
    blocks: [
      section('Scale-up', bullets(growth.map(({ text }) => text))),
      section('Pods that get no node', waitingList(notHelped.filter(({ isUnsure }) => !isUnsure))),
      section('Pods that may get no node', waitingList(notHelped.filter(({ isUnsure }) => isUnsure))),
      section('Nodes that can go', ...listOf(going, most)),
      ...[...staying]
        .sort(([a], [b]) => isDull(a) - isDull(b))
        .map(([reason, alike]) => section(`Nodes that stay: ${reason}`, ...listOf(alike, most))),
      section('How fast nodes go', bullets(pace)),
    ],
    caveats,
  };
}
