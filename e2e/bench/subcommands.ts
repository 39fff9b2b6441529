import { formatNumber } from '../../src/kube/format';
import { DRAIN, LOSE_ZONE, SMALL, secondsOn, WAITING_POD } from './support/command';
import { SHAPES } from './synthetic-hard';

const COMMANDS = [
  'overview',
  'nodes',
  'explain --no-fixes',
  `explain ${WAITING_POD}`,
  DRAIN,
  LOSE_ZONE,
  'whatif --hpa-max all',
  'whatif --replace-nodes pool=pool-0',
  'headroom deployment/team-0/app-0',
  'resilience',
  'savings',
  'sizing',
  'autoscalers',
  'node-autoscaler',
  'rollouts',
  'usage',
  'changes',
  'snapshot -',
];

console.log(`| CPU seconds, 50 → 500 nodes | ${SHAPES.map((shape) => `\`${shape}\``).join(' | ')} |`);
console.log(`|---|${'--:|'.repeat(SHAPES.length)}`);
for (const command of COMMANDS) {
  const cells: string[] = [];
  for (const shape of SHAPES) {
    const seconds: number[] = [];
    for (const nodes of [SMALL, 10 * SMALL]) seconds.push(await secondsOn(command, shape, nodes));
    cells.push(seconds.map((each) => formatNumber(each, 1)).join(' → '));
  }
  console.log(
    `| \`${command.replace(WAITING_POD, 'POD').replace(/ \S*[/=]\S*| -$/, '')}\` | ${cells.join(' | ')} |`,
  );
}
