import { formatNumber } from '../../../src/kube/format';

const clusterOf = (nodes: number) => ({ nodes, pods: 30 * nodes, pending: Math.ceil(nodes / 100) });

/** `BENCH_NODES` shrinks it, for trying a benchmark out. */
export const LARGEST = clusterOf(Number(process.env.BENCH_NODES ?? 5000));
export const TENTH = clusterOf(Math.ceil(LARGEST.nodes / 10));

const DECIMALS = { µs: 0, ms: 0, s: 2, MB: 0, KB: 0, '×': 1, '%': 1 } as const;
let hasHeading = false;

/** Prints a row of a Markdown table. Only a size or a ratio may have a target, since a time depends on the machine. */
export function report(what: string, value: number, unit: keyof typeof DECIMALS): void;
export function report(what: string, value: number, unit: 'MB' | 'KB' | '×' | '%', most: number): void;
export function report(what: string, value: number, unit: keyof typeof DECIMALS, most?: number): void {
  if (!hasHeading) console.log('| What | Measured |\n|---|--:|');
  hasHeading = true;
  const amount = (number: number) => `${formatNumber(number, DECIMALS[unit])} ${unit}`;
  const target =
    most === undefined ? '' : ` (target: at most ${amount(most)}${value <= most ? '' : ', MISSED'})`;
  console.log(`| ${what}${target} | ${amount(value)} |`);
}

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))] ??
  Number.NaN;

export const median = (values: readonly number[]): number => percentile(values, 0.5);

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Starts counting this process's own seconds. The function that it returns gives them so far. */
export function cpuStopwatch(): () => number {
  const start = process.cpuUsage();
  return () => {
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e6;
  };
}
