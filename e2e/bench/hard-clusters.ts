import { DRAIN, fileOf, LOSE_ZONE, run, SMALL, secondsOn, WAITING_POD } from './support/command';
import { LARGEST, report } from './support/figures';
import { type HardShape, lastWaitingPod } from './synthetic-hard';

const NODES = Math.ceil(LARGEST.nodes / 5);

async function compareWithTidy(
  what: string,
  command: string,
  shapes: HardShape[],
  most: number,
  nodes = NODES,
) {
  const tidy = await secondsOn(command, 'tidy', nodes);
  for (const shape of shapes)
    report(
      `\`${shape}\`: ${what}, over \`tidy\``,
      (await secondsOn(command, shape, nodes)) / tidy,
      '×',
      most,
    );
}

await compareWithTidy('drain a third', DRAIN, ['giant', 'budgets'], 2);
await compareWithTidy('lose a zone', LOSE_ZONE, ['preempt'], 5);
await compareWithTidy('`resilience` on 500 nodes', 'resilience', ['preempt'], 5, 10 * SMALL);

const pending = fileOf('pending', NODES);
const pods = { first: WAITING_POD, last: lastWaitingPod(NODES) };
for (const [place, pod] of Object.entries(pods)) {
  const [alone, fixes] = [
    await run(`explain ${pod} --no-fixes`, pending),
    await run(`explain ${pod}`, pending),
  ];
  report(
    `\`pending\`: the queue's ${place} pod with its fixes, over \`--no-fixes\``,
    fixes.seconds / alone.seconds,
    '×',
    2,
  );
}
const all = await run('explain', pending);
report('`pending`: `explain`, until it prints the diagnoses of 500 owners', all.silence, 's');
report('`pending`: the same, until the last of their fixes', all.seconds, 's');
const one = await run(`explain ${WAITING_POD} --no-fixes`, pending, { watchesHeap: true });
const json = await run('explain --no-fixes -o json', pending, { watchesHeap: true });
report('`pending`: `explain --no-fixes -o json`', json.seconds, 's');
report('`pending`: the most that its heap holds, over that for one pod', json.held / one.held, '×', 2);
report(
  "`pending`: its process's peak, garbage included, over that for one pod",
  json.megabytes / one.megabytes,
  '×',
  2,
);
const [plain, padded] = [
  await secondsOn(`explain ${WAITING_POD}`, 'tidy', SMALL),
  await secondsOn(`explain ${WAITING_POD}`, 'tidy', SMALL, { padding: ' '.repeat(100_000) }),
];
report('A message with 100,000 spaces, over one without', padded / plain, '×', 2);
