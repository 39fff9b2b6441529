import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { hardCluster, ZONE } from '../synthetic-hard';
import { LARGEST } from './figures';
import { scratchFolder } from './scratch';

export const SMALL = Math.ceil(LARGEST.nodes / 100);
export const WAITING_POD = 'team-0/waiting-0-7c9d-0';
export const DRAIN = 'whatif --drain pool=pool-0';
export const LOSE_ZONE = `whatif --remove-nodes ${ZONE}=zone-0`;

/** Runs in the command's process, and tells on a fourth stream what the process used. */
const meter = (watchesHeap: boolean) => `import { writeSync } from 'node:fs';
  import { GCProfiler } from 'node:v8';
  const profiler = new GCProfiler();
  if (${watchesHeap}) profiler.start();
  process.on('exit', () => {
    const used = process.resourceUsage();
    const full = profiler.stop()?.statistics.filter(({ gcType }) => gcType === 'MarkSweepCompact') ?? [];
    const held = Math.max(0, ...full.map(({ afterGC }) => afterGC.heapStatistics.usedHeapSize));
    writeSync(3, JSON.stringify({ ...used, held }));
  });`;

const folder = scratchFolder();

export function fileOf(...cluster: Parameters<typeof hardCluster>): string {
  const path = join(folder, `${cluster[0]}-${cluster[1]}-${Object.keys(cluster[2] ?? {})}.json`);
  if (!existsSync(path)) writeFileSync(path, hardCluster(...cluster));
  return path;
}

/**
 * Of the whole command: its CPU seconds, the seconds until it first printed, its peak megabytes, and if it
 * `watchesHeap`, the most that its heap held after a full collection.
 */
export async function run(
  command: string,
  file: string,
  { flags = [] as string[], watchesHeap = false } = {},
) {
  const args = [`--import=data:text/javascript,${encodeURIComponent(meter(watchesHeap))}`, 'lib/bayplan.js'];
  const start = performance.now();
  const child = spawn(process.execPath, [...args, ...command.split(' '), '--from', file, ...flags], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  let silence = Number.NaN;
  child.stdout?.once('data', () => (silence = (performance.now() - start) / 1000));
  const [[status], errors, used] = await Promise.all([
    once(child, 'close'),
    text(child.stderr as Readable),
    text(child.stdio[3] as Readable),
  ]);
  // 1 is an answer: the what-if does not fit.
  if (status !== 0 && status !== 1) throw new Error(`bayplan ${command} failed on ${file}: ${errors}`);
  const { userCPUTime, systemCPUTime, maxRSS, held }: NodeJS.ResourceUsage & { held: number } =
    JSON.parse(used);
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, silence, megabytes: maxRSS / 1e3, held: held / 1e6 };
}

export async function secondsOn(
  command: string,
  ...cluster: Parameters<typeof hardCluster>
): Promise<number> {
  const since = command === 'changes' ? ['--since', fileOf(cluster[0], cluster[1], { isEarlier: true })] : [];
  return (await run(command, fileOf(...cluster), { flags: since })).seconds;
}
