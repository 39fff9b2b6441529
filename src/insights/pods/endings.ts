import type { Cluster } from '../../cluster/cluster';
import { group } from '../../cluster/groups';
import { conditionOf, isEvicted } from '../../cluster/pod-state';
import type { PodRecord } from '../../cluster/records/records';
import { refOf, workloadOf } from '../../cluster/relations';
import { countOf, formatDuration } from '../../kube/format';
import { refKey } from '../../kube/object';
import { groupBy, type NonEmpty } from '../../kube/table';
import type { InsightContext } from '../context';
import type { Finder, Finding } from '../findings/finding';
import { code, joined, link, type Sentence, say } from '../text/sentence';
import { ago, named, nodeLink, quoted } from '../text/words';
import { hasRollout } from './crash-loops';
import { describeEnd } from './crashes';
import { containerName } from './injected-containers';

/** Evicted pods are kept for weeks, so only recent ones tell of a fault that is still there. */
const RECENT_MS = 3 * 3_600_000;
const LINGERING_MS = 10 * 60_000;

const EVICTIONS: [RegExp, (...found: string[]) => Sentence][] = [
  [
    /ephemeral local storage usage exceeds the total limit of containers (\w+)/,
    (limit) =>
      say`It wrote more than its ${code('ephemeral-storage')} limit of ${limit}, which counts its logs, its ${code('emptyDir')} volumes and its containers' own files. Raise the limit, or write to a volume.`,
  ],
  [
    /Container (\S+) exceeded its local ephemeral storage limit "(\w+)"/,
    (name, limit) =>
      say`Container ${code(name)} wrote more than its ${code('ephemeral-storage')} limit of ${limit}, in files and logs. Raise the limit, or write to a volume.`,
  ],
  [
    /Usage of EmptyDir volume "([^"]+)" exceeds the limit "(\w+)"/,
    (name, limit) => say`Its volume ${code(name)} grew past its ${code('sizeLimit')} of ${limit}.`,
  ],
  [
    /low on resource: ([\w-]+)(?![\w-]).{0,1000}?Container (\S+) was using (\w+), (?:which exceeds its request of|request is) (\w+)/s,
    (resource, name, used, request) =>
      say`Its node ran low on ${resource}, and container ${code(name)} was using ${used} with a request of ${request}. The kubelet first evicts pods that use more than they request.`,
  ],
];

function whyEvicted({ message = '' }: PodRecord): Sentence {
  for (const [pattern, words] of EVICTIONS) {
    const found = pattern.exec(message);
    if (found) return words(...found.slice(1));
  }
  return message ? say`The kubelet said: ${quoted(message)}.` : say`The kubelet gave no reason.`;
}

/** What became of a pod that has failed. */
export function describeFailed(cluster: Cluster, pod: PodRecord): { headline: Sentence; detail: Sentence } {
  const node = pod.nodeName && nodeLink(pod.nodeName);
  if (isEvicted(pod))
    return { headline: say`${link(pod)} was evicted${node && say` from ${node}`}.`, detail: whyEvicted(pod) };
  const state = pod.containerStates.find(({ exitCode }) => exitCode);
  return {
    headline: say`${link(pod)} has failed${node && say` on ${node}`}.`,
    detail: joined([
      pod.reason && say`It ended with ${code(pod.reason)}${pod.message && say`: ${quoted(pod.message)}`}.`,
      state && say`Its ${containerName(cluster, pod, state.name)} ${describeEnd(state)}.`,
    ]),
  };
}

const endOf = (pod: PodRecord) =>
  conditionOf(pod, 'DisruptionTarget')?.since ?? pod.readinessSince ?? pod.startedAt ?? pod.createdAt ?? 0;

/** A workload without a page is stood for by one of its pods. */
function about(cluster: Cluster, pods: NonEmpty<PodRecord>) {
  const workload = workloadOf(cluster, pods[0]);
  return {
    tone: 'warning' as const,
    subject: hasRollout(cluster, workload) ? workload : refOf(pods[0]),
    related: pods,
    pods: pods.length,
    name:
      pods.length === 1 ? say`${link(pods[0])}` : say`${countOf(pods.length, 'pod')} of ${link(workload)}`,
  };
}

function evictions({ cluster, now }: InsightContext, pods: NonEmpty<PodRecord>): Finding {
  const { name, ...rest } = about(cluster, pods);
  const last = pods.reduce((a, b) => (endOf(b) > endOf(a) ? b : a));
  return {
    ...rest,
    type: 'evicted',
    headline: say`${name} were evicted in the last ${formatDuration(RECENT_MS, 'long')}`,
    cause: say`The last was ${link(last)}, ${ago(now, endOf(last))}. ${whyEvicted(last)}`,
  };
}

function lingering({ cluster }: InsightContext, pods: NonEmpty<PodRecord>): Finding {
  const { name, ...rest } = about(cluster, pods);
  const [{ finalizers, nodeName = '', deletedAt }] = pods;
  return {
    ...rest,
    type: 'not-terminated',
    headline: say`${name} ${pods.length > 1 ? 'are' : 'is'} stuck terminating`,
    cause:
      finalizers.length > 0
        ? say`Nothing has removed the ${named('finalizer', finalizers)}.`
        : say`The kubelet of ${nodeLink(nodeName)} is ready, and has not confirmed the end: a container may not stop, or a volume not unmount.`,
    route: `/pending/${[pods[0].namespace, pods[0].name].map(encodeURIComponent).join('/')}`,
    since: deletedAt,
  };
}

/** Pods that end badly. Their workload makes others, so its own counts look well. */
export const podEndings: Finder = {
  area: 'Pods',
  needs: ['Pod'],
  *find(context, namespace) {
    const { cluster, now } = context;
    const ended = cluster
      .inGroup<'Pod'>(group.terminatingOrEvicted)
      .filter((pod) => !namespace || pod.namespace === namespace);
    const byWorkload = (pods: PodRecord[]) =>
      groupBy(pods, (pod) => refKey(workloadOf(cluster, pod))).values();
    for (const pods of byWorkload(ended.filter((pod) => isEvicted(pod) && now - endOf(pod) < RECENT_MS)))
      if (pods.length > 1) yield evictions(context, pods);
    const isStuck = ({ deletedAt = now, nodeName = '', finalizers }: PodRecord) => {
      const node = cluster.entry(nodeName)?.node;
      // A node that is down has a finding of its own.
      const isNodeSound = node ? conditionOf(node, 'Ready')?.status === 'True' : finalizers.length > 0;
      return now - deletedAt > LINGERING_MS && isNodeSound;
    };
    for (const pods of byWorkload(ended.filter(isStuck))) yield lingering(context, pods);
  },
};
