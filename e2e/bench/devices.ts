import { readFileSync } from 'node:fs';
import { Cluster } from '../../src/cluster/cluster';
import { loadCel } from '../../src/kube/cel/on-demand';
import { formatNumber } from '../../src/kube/format';
import { DEFAULT_CONFIG } from '../../src/scheduler/config/profile';
import { Scheduler } from '../../src/scheduler/scheduler';
import type { Manifest } from '../lab/api';
import { asking, deviceClass, resourceClaim, resourceSlice } from '../lab/devices';
import { startLab } from '../lab/lab';
import { node, pod } from '../lab/objects';
import { waitFor } from '../lab/wait';
import { cpuStopwatch, LARGEST, report } from './support/figures';

const NODES = LARGEST.nodes / 10;
const PODS = 2 * NODES;
const DRIVER = 'gpu.example.com';
const AT_ONCE = 25;

const gpus = Array.from({ length: 8 }, (_, index) => ({
  name: `gpu-${index}`,
  attributes: { index: { int: index }, numa: { int: index >> 2 } },
  capacity: { memory: { value: '80Gi' } },
}));
const LARGE = `device.capacity['${DRIVER}'].memory.compareTo(quantity('40Gi')) >= 0`;
const CLAIMS = [
  asking(DRIVER, 1),
  asking(DRIVER, 2, LARGE),
  { ...asking(DRIVER, 4, LARGE), constraints: [{ matchAttribute: `${DRIVER}/numa` }] },
];

const times = (length: number, make: (index: number) => Manifest[]) =>
  Array.from({ length }, (_, index) => make(index)).flat();

const objects = [
  deviceClass(DRIVER),
  ...times(NODES, (index) => [
    node(`node-${index}`, { cpu: '96' }),
    resourceSlice(DRIVER, `node-${index}`, gpus),
  ]),
  ...times(PODS, (index) => [
    resourceClaim(`claim-${index}`, CLAIMS[index % CLAIMS.length] as object),
    pod(`pod-${index}`, {
      labels: { app: 'trainer' },
      image: 'trainer:1',
      requests: { cpu: '4' },
      podSpec: { resourceClaims: [{ name: 'gpu', resourceClaimName: `claim-${index}` }] },
    }),
  ]),
];

/** CPU seconds, in one run with cold code and caches, and with every node scored. */
async function replayed(): Promise<number> {
  const cluster = new Cluster();
  for (const object of objects) cluster.apply(object);
  await loadCel();
  const cpuSeconds = cpuStopwatch();
  const scheduler = new Scheduler(cluster.fork(), DEFAULT_CONFIG);
  for (const waiting of cluster.unplacedPods()) {
    const outcome = scheduler.schedule(waiting);
    if (outcome.type !== 'scheduled') throw new Error(`${waiting.key} found no node`);
    scheduler.bind(waiting, outcome.node);
  }
  return cpuSeconds();
}

/** Linux counts a process's user and system time in hundredths of a second. */
function cpuSecondsOf(pid: number | undefined): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15);
  return (Number(user) + Number(system)) / 100;
}

/** The CPU seconds of kube-scheduler, with its defaults, from when it has read the cluster. */
async function real(): Promise<number> {
  const lab = await startLab();
  try {
    for (let at = 0; at < objects.length; at += AT_ONCE)
      await Promise.all(objects.slice(at, at + AT_ONCE).map((object) => lab.api.create(object)));
    await lab.scheduler.start();
    const start = cpuSecondsOf(lab.scheduler.pid);
    const bound = () => lab.scheduler.log().split('Successfully bound pod').length - 1;
    await waitFor('every pod to be bound', () => bound() >= PODS, { timeoutMs: 1_800_000 });
    return cpuSecondsOf(lab.scheduler.pid) - start;
  } finally {
    await lab.stop();
  }
}

const [ours, theirs] = [await replayed(), await real()];
report(
  `Bayplan places ${formatNumber(PODS)} pods with claims on ${formatNumber(NODES)} nodes of 8 GPUs`,
  ours,
  's',
);
report('kube-scheduler does the same', theirs, 's');
report('Times as fast', theirs / ours, '×');
