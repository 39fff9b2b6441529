import { formatNumber } from '../../kube/format';
import type { AlternativesReport } from '../savings/alternatives-report';
import type { SavingsReport } from '../savings/savings-report';
import { andMore, bullets, type Report, section } from '../text/report';

const MOST_REASONS = 20;

export function savingsLayout(
  { tone, headline, detail, caveats, answer }: SavingsReport,
  more?: AlternativesReport,
): Report {
  const { warnings = [], stays = [], stages = [], distance } = answer ?? {};
  const rows = stays
    .slice(0, MOST_REASONS)
    .map(({ count, text, which }) => [formatNumber(count), text, which]);
  const demands = more?.demands.map(({ text }) => text) ?? [];
  const blocks = [
    section('Warnings', { items: warnings.map((text) => ({ tone: 'warning' as const, text })) }),
    section(
      'What each demand costs',
      demands.length > 1 && 'Each is set against the best plan that meets only the others.',
      bullets(demands),
    ),
    section(
      'Why the rest stay',
      distance,
      { columns: ['>Nodes', 'Stay', 'Which'], rows },
      andMore(stays.length - rows.length, 'reason'),
    ),
    section('What would save more', {
      numbered: true,
      items: more?.changes.map(({ text }) => ({ text })) ?? [],
    }),
    section('The plan, in order', {
      numbered: true,
      items: stages.map(({ text, command }) => ({ text, details: [!!command && { verbatim: command }] })),
    }),
  ];
  return { title: 'Savings', tone, headline, detail, blocks, caveats };
}
