import type { Cluster } from '../../cluster/cluster';
import { isActive } from '../../cluster/pod-state';
import { perRecord } from '../../cluster/records/per-record';
import { templateOf } from '../../cluster/records/read-workload';
import type { PodRecord, Templated } from '../../cluster/records/records';
import { podsOf, refOf, workloadOf } from '../../cluster/relations';
import type { ObjectRef } from '../../kube/object';

/** A workload that serves the cluster's other pods, such as a device plugin or a storage driver. */
export interface Agent {
  workload: ObjectRef;
  pods: PodRecord[];
}

interface Spec {
  containers?: readonly { name: string; image?: string }[];
  volumes?: readonly { hostPath?: { path: string } }[];
}

/** No object says which workload supplies what, so an agent is known by its names, images and host paths. */
const textOf = (name: string, { containers = [], volumes = [] }: Spec = {}): string =>
  [
    name,
    // A registry's host tells whose cloud it is, and not whose program.
    ...containers.flatMap(({ name, image = '' }) => [name, image.replace(/^[^/.:]*[.:][^/]*\/|[:@].*/g, '')]),
    ...volumes.map(({ hostPath }) => hostPath?.path),
  ]
    .join(' ')
    .toLowerCase();

const textOfTemplate = perRecord((workload: Templated) => textOf(workload.name, templateOf(workload).spec));

/** What each sort of agent has in its text. */
export const ROLES = {
  any: /^/,
  devicePlugin: /device-?plugin|gpu-plugin/,
  deviceDriver: /\bdra\b|kubelet-?plugin|\/cdi\b/,
  storage: /csi|provisioner/,
  network: /\bcni\b/,
  resourceMetrics: /metrics-server/,
  metricsAdapter: /(metrics|prometheus|stackdriver)-adapter|metrics-apiserver/,
  cloud: /cloud-(controller|node)-manager|cloud-provider|\bccm\b/,
};

const NO_MEANING = new Set(
  'com io org net sh ai dev k8s kubernetes x node agent not ready startup taint device devices readiness'.split(
    ' ',
  ),
);
/** These many agents share. They choose between candidates, and never make one. */
const COMMON = new Set(
  'csi cni gpu aws amazon amazonaws azure google gke storage cluster vpc driver'.split(' '),
);

const wordsIn = (text: string) => text.toLowerCase().split(/[^a-z0-9]+/);

/** How well a text answers to a key such as `efs.csi.aws.com/agent-not-ready`. 0 for not at all. */
export function likeness(key: string, text: string): number {
  const words = wordsIn(text).filter((word) => word !== 'amd64');
  const has = (word: string) =>
    word.length > 3 ? text.includes(word) : words.some((each) => each.startsWith(word));
  const shared = [...new Set(wordsIn(key))].filter((word) => word && !NO_MEANING.has(word) && has(word));
  const telling = shared.filter((word) => !COMMON.has(word)).length;
  return telling && 10 * telling + shared.length;
}

interface AgentSearch {
  role: RegExp;
  /** The name of what it supplies. Without one, any agent of the role will do. */
  key?: string;
  /** By default only DaemonSets. */
  kinds?: readonly ('DaemonSet' | 'Deployment' | 'StatefulSet')[];
  /** The node in question. Its pods show the DaemonSets that could not be read. */
  node?: string;
}

/** The likeliest first. */
export function findAgents(
  cluster: Cluster,
  { role, key, kinds = ['DaemonSet'], node }: AgentSearch,
): Agent[] {
  const known = kinds
    .flatMap((kind): Templated[] => cluster.all(kind))
    .map((workload) => ({ workload: refOf(workload), text: textOfTemplate(workload) }));
  const unread = cluster
    .podsOn(node ?? '')
    .filter(
      ({ owner, namespace }) =>
        owner?.kind === 'DaemonSet' && !cluster.get(owner.kind, namespace, owner.name),
    )
    .map((pod) => ({ workload: workloadOf(cluster, pod), text: textOf(pod.name, pod.spec) }));
  return [...known, ...unread]
    .filter(({ text }) => role.test(text))
    .map(({ workload, text }) => ({ workload, score: key ? likeness(key, text) : 1 }))
    .filter(({ score }) => score > 0)
    .map(({ workload, score }) => {
      const pods = podsOf(cluster, workload).filter(isActive);
      // A driver often has a DaemonSet for each OS or size of node, of which most run nowhere.
      const presence = pods.some(({ nodeName }) => nodeName === node) ? 4 : Math.min(pods.length, 1) * 2;
      return { workload, pods, score: score + presence };
    })
    .sort((a, b) => b.score - a.score || a.workload.name.length - b.workload.name.length);
}
