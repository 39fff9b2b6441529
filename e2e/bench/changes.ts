import { join } from 'node:path';
import { filesAt } from '../../src/cli/session';
import { Engine } from '../../src/engine/engine';
import { plainText } from '../../src/insights/text/sentence';
import type { KubeObject } from '../../src/kube/object';
import { tableOf } from '../../src/kube/table';
import { cpuStopwatch, LARGEST, report } from './support/figures';
import { scratchFolder } from './support/scratch';
import { writeSyntheticCluster } from './synthetic-cluster';

const LOST = 'node-00001';
const RESERVED = 'node-00000';

/** It may run on one node alone. */
const pinned = (nodeName?: string): KubeObject => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'pinned', namespace: 'team-0' },
  spec: {
    nodeName,
    nodeSelector: { 'kubernetes.io/hostname': RESERVED },
    containers: [{ name: 'main', image: 'pinned:1' }],
  },
});

const monday = (object: KubeObject) =>
  object.metadata?.name === RESERVED ? [object, pinned(RESERVED)] : [object];

/** One node in a hundred is relabelled, one workload in ten has a new image, a node is lost, and a taint strands a pod. */
function tuesday(object: KubeObject): KubeObject[] {
  const { kind, metadata = {}, spec } = object;
  const { name = '' } = metadata;
  if (name === LOST || tableOf(spec).nodeName === LOST) return [];
  if (name === RESERVED)
    return [{ ...object, spec: { taints: [{ key: 'broken', effect: 'NoSchedule' }] } }, pinned()];
  if (kind === 'Node' && name.endsWith('50'))
    return [{ ...object, metadata: { ...metadata, labels: { ...metadata.labels, rack: '7' } } }];
  if (!/^app-\d*5(-|$)/.test(name)) return [object];
  return [JSON.parse(JSON.stringify(object).replace(/("image":"[^"]+)"/g, '$1-new"'))];
}

async function cpuSecondsOf(work: () => Promise<unknown>): Promise<number> {
  const cpuSeconds = cpuStopwatch();
  await work();
  return cpuSeconds();
}

const folder = scratchFolder();
const [earlier, later] = [join(folder, 'monday.json'), join(folder, 'tuesday.json')];
await writeSyntheticCluster(earlier, LARGEST, monday);
await writeSyntheticCluster(later, LARGEST, tuesday);

const engine = new Engine();
const load = await cpuSecondsOf(async () => {
  await engine.open('main', { type: 'files', files: await filesAt([later]) });
  await engine.query('main', 'openMoment', { files: await filesAt([earlier]) });
});
report('Load both', load, 's');
const changes = await cpuSecondsOf(async () => {
  const answer = await engine.query('main', 'changes', {});
  console.error(
    `${answer?.changes.length} changes. ${answer?.waiting.map(({ headline }) => plainText(headline))}`,
  );
});
report('The changes, the findings and the guilty change', changes, 's');
const losses = await cpuSecondsOf(async () => {
  for (const { headline } of await engine.query('main', 'newLosses', {})) console.error(plainText(headline));
});
report('The loss of each node and zone, and the causes of the new harm', losses, 's');
report('The whole comparison, against loading both', (changes + losses) / load, '×', 1.5);
