import type { Cluster } from '../../cluster/cluster';
import { group } from '../../cluster/groups';
import { perState } from '../../cluster/per-state';
import { isActive } from '../../cluster/pod-state';
import { parseDuration } from '../../cluster/records/read-metrics';
import type { PodRecord } from '../../cluster/records/records';
import type { InsightContext } from '../../insights/context';
import type { FlagInUse } from '../../insights/node-autoscalers/replay';
import { code, listed, type Sentence, say } from '../../insights/text/sentence';
import { keyLink } from '../../insights/text/words';
import { InputError } from '../../kube/input-error';
import { flagsIn, PROGRAM_FLAGS, UNREADABLE_VALUE } from '../../kube/program-flags';

const EXPANDER = /(random|most-pods|least-waste|least-nodes|price|priority|grpc)/.source;

const ofForm =
  <Value>(form: RegExp, expected: string, parse: (text: string) => Value) =>
  (usual: string, meaning: string) => ({ form, expected, parse, usual, meaning });

const onOff = ofForm(/^(true|false|[tf10])$/i, 'true or false', (text) => /^[t1]/i.test(text));
const share = ofForm(/^([01](\.\d{0,9})?|\.\d{1,9})$/, 'a share such as 0.5', Number);
const whole = ofForm(/^-?\d{1,10}$/, 'a whole number', Number);
const time = ofForm(/^(0|(\d{1,6}(\.\d{1,3})?(h|ms?|s)){1,3})$/, 'a time such as 10m', (text) =>
  Number(parseDuration(text)),
);
const most = ofForm(/^\d{1,9}:\d{1,9}$/, 'MIN:MAX', (text) => Number(text.split(':')[1]));
const expanders = ofForm(
  new RegExp(`^${EXPANDER}(,${EXPANDER})*$`),
  'expanders such as least-waste',
  (text) => text.split(','),
);

export const DEVICES_FLAG = 'enable-dynamic-resource-allocation';

/** Those that bear on the replay, with their defaults in 1.34. The one misspelling is upstream's. */
export const FLAGS = {
  'scale-down-enabled': onOff('true', 'whether it removes nodes at all'),
  'scale-down-utilization-threshold': share('0.5', 'a node stays at this share of CPU or memory'),
  'scale-down-gpu-utilization-threshold': share('0.5', 'a GPU node stays at this share of its GPUs'),
  'ignore-daemonsets-utilization': onOff('false', 'leave DaemonSet pods out of that share'),
  'ignore-mirror-pods-utilization': onOff('false', 'leave static pods out of that share'),
  'skip-nodes-with-system-pods': onOff('true', 'a kube-system pod without a budget holds its node'),
  'blocking-system-pod-distruption-timeout': time('1h', 'until it is this old'),
  'skip-nodes-with-local-storage': onOff('true', 'a pod with local storage holds its node'),
  'skip-nodes-with-custom-controller-pods': onOff('true', 'a pod of a custom controller holds its node'),
  'min-replica-count': whole('0', 'a pod of a smaller ReplicaSet holds its node'),
  'scale-down-unready-enabled': onOff('true', 'whether it removes unready nodes'),
  'scale-down-unneeded-time': time('10m', 'how long a node is unneeded before it goes'),
  'scale-down-unready-time': time('20m', 'the same for an unready node'),
  'scale-down-delay-after-add': time('10m', 'how long after a scale-up no node goes'),
  'expendable-pods-priority-cutoff': whole('-10', 'pods of lower priority are ignored'),
  [DEVICES_FLAG]: onOff('false', 'whether it sees the devices that pods claim'),
  expander: expanders('least-waste', 'how it chooses the group to grow'),
  'max-nodes-total': whole('0', 'the most nodes in the cluster, or 0 for no limit'),
  'cores-total': most('0:320000', 'the limits on CPUs in the cluster; only the maximum is replayed'),
  'memory-total': most('0:6400000', 'the same for GiB of memory'),
};

type FlagName = keyof typeof FLAGS;
export type Flags = { [Name in FlagName]: ReturnType<(typeof FLAGS)[Name]['parse']> };

export const PROGRAM = {
  name: 'cluster-autoscaler',
  image: /(^|\/)cluster-autoscaler(-(amd64|arm64|s390x))?(:|@|$)/,
  flags: FLAGS,
};

/** The release in which the default expander changed, and old kube-system pods stopped blocking. */
const RELAXED_IN = 33;
/** The release from which it sees devices by default. */
const SEES_DEVICES_IN = 35;

/** Flags as a user types or pastes them. Those that bear on nothing here are passed over. */
export function parseFlags(text: string): Record<string, string> {
  const given = flagsIn(text.split(/\s+/), PROGRAM);
  const bad = Object.keys(given).find((name) => given[name] === UNREADABLE_VALUE) as FlagName | undefined;
  if (bad) throw new InputError(`--${bad} takes ${FLAGS[bad].expected}.`);
  if (text.trim() && Object.keys(given).length === 0)
    throw new InputError('None of these flags bears on the replay. Write them as --name=value.');
  return given;
}

/** In any namespace. During its own rollout, the newest pod. */
export const autoscalerPod = perState((cluster: Cluster): PodRecord | undefined =>
  cluster
    .inGroup<'Pod'>(group.withProgramFlags)
    .filter((pod) => pod.annotations[PROGRAM_FLAGS]?.startsWith(PROGRAM.name) && isActive(pod))
    .sort((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0))
    .at(0),
);

function originText(pod: PodRecord | undefined, inUse: FlagInUse[], given: string[]): Sentence {
  const names = (all: string[]) => listed(all.map((name) => code(`--${name}`)));
  const from = (origin: FlagInUse['origin']) => inUse.filter((f) => f.origin === origin).map((f) => f.name);
  if (pod) {
    const unused = given.filter((name) => !from('settings').includes(name));
    return say`The cluster autoscaler's flags are read from its pod, ${keyLink(pod)}${unused.length > 0 && say`, so your ${names(unused)} is not used`}.${from('assumed').length > 0 && say` The default is assumed for ${names(from('assumed'))}, whose value could not be read.`}`;
  }
  return given.length > 0
    ? say`The cluster autoscaler's pod is not in view. Apart from ${names(given)}, its flags are assumed to have their defaults.`
    : say`The cluster autoscaler's pod is not in view, so all of its flags are assumed to have their defaults.`;
}

/** From its pod, else from the settings, else the defaults of its release, which is taken to be the cluster's. */
export function flagsOf({ cluster, autoscalerFlags = {} }: InsightContext) {
  const pod = autoscalerPod(cluster);
  const [program = '', ...words] = pod?.annotations[PROGRAM_FLAGS]?.split(' ') ?? [];
  const own = flagsIn(words, PROGRAM);
  const minor = Number(/1\.(\d+)/.exec(`${program} ${cluster.release.text}`)?.[1]);
  const isOld = minor < RELAXED_IN;
  const byRelease: Partial<Record<string, string>> = {
    ...(isOld && { expander: 'random' }),
    ...(minor >= SEES_DEVICES_IN && { [DEVICES_FLAG]: 'true' }),
  };
  const inUse = Object.entries(FLAGS).map(([name, flag]): FlagInUse => {
    const usual = byRelease[name] ?? flag.usual;
    if (pod && own[name] !== UNREADABLE_VALUE) return { name, value: own[name] ?? usual, origin: 'pod' };
    const set = autoscalerFlags[name];
    return { name, value: set ?? usual, origin: set === undefined ? 'assumed' : 'settings' };
  });
  const flags = Object.fromEntries(
    inUse.map(({ name, value }) => [name, FLAGS[name as FlagName].parse(value)]),
  ) as Flags;
  if (isOld) flags['blocking-system-pod-distruption-timeout'] = Number.POSITIVE_INFINITY;
  return { flags, inUse, origin: originText(pod, inUse, Object.keys(autoscalerFlags)) };
}
