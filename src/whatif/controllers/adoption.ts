import type { Cluster } from '../../cluster/cluster';
import { perRecord } from '../../cluster/per-record';
import { isActive } from '../../cluster/pod-state';
import { templateOf } from '../../cluster/read-workload';
import type { Meta, Owner, PodRecord, Records, Templated } from '../../cluster/records';
import { refOf } from '../../cluster/relations';
import { refKey } from '../../kube/object';
import { type Labels, matches, selectorOf, selectorOfLabels } from '../../kube/selector';
import { ownerRefTo, type World } from '../world';
import { homeOf } from './daemon-set';
import { labelOf, latestRevision, REVISION_LABEL } from './revisions';

const GENERATION_LABEL = 'pod-template-generation';
const GENERATION_ANNOTATION = 'deprecated.daemonset.template.generation';

/** The kinds that each controller takes, when they match its selector and have no owner. */
const ADOPTED_KINDS = new Map([
  ['Deployment', ['ReplicaSet']],
  ['ReplicaSet', ['Pod']],
  ['ReplicationController', ['Pod']],
  ['StatefulSet', ['ControllerRevision', 'Pod']],
  ['DaemonSet', ['ControllerRevision', 'Pod']],
]);

const selectorIn = perRecord((controller: Templated) => {
  const { selector } = (controller as Records['ReplicaSet']).spec;
  if (controller.kind !== 'ReplicationController') return selectorOf(selector);
  const labels = selectorOfLabels(
    (selector as Labels | undefined) ?? templateOf(controller).metadata?.labels,
  );
  return labels.length > 0 ? labels : undefined;
});

function wants(controller: Templated, orphan: Meta): boolean {
  if (orphan.owner || (orphan.deletedAt ?? controller.deletedAt) !== undefined) return false;
  if (!matches(selectorIn(controller), orphan.labels)) return false;
  if (orphan.kind !== 'Pod') return true;
  if (controller.kind === 'StatefulSet') return /^(.+)-\d+$/.exec(orphan.name)?.[1] === controller.name;
  return isActive(orphan as PodRecord) && (controller.kind !== 'DaemonSet' || !!homeOf(orphan as PodRecord));
}

const candidates = (cluster: Cluster, controller: Templated, kind: string): Meta[] =>
  kind === 'Pod'
    ? cluster.selectPods(controller.namespace, selectorIn(controller))
    : cluster.all(kind, controller.namespace);

/** A DaemonSet takes a pod of its own generation for current, whatever its template. A new one is of the first. */
function asDaemonOf(world: World, set: Templated, pod: Meta): Meta {
  if (pod.labels[GENERATION_LABEL] !== (set.annotations[GENERATION_ANNOTATION] ?? '1')) return pod;
  const current = { ...pod.labels, [REVISION_LABEL]: labelOf(latestRevision(world, set)) };
  const metadata = { name: pod.name, namespace: pod.namespace, labels: current };
  const { labels, cohort } = world.cluster.read({ kind: 'Pod', metadata }) as PodRecord;
  return { ...pod, labels, cohort } as PodRecord;
}

/** A new controller takes what it finds, as after `kubectl delete --cascade=orphan`. True if it found any. */
export function adoptOrphans(world: World, controller: Templated): boolean {
  const { cluster, journal, queue } = world;
  const orphans = (ADOPTED_KINDS.get(controller.kind) ?? [])
    .flatMap((kind) => candidates(cluster, controller, kind))
    .filter((each) => wants(controller, each));
  const owner = ownerRefTo(controller);
  for (const orphan of orphans) {
    const isDaemon = controller.kind === 'DaemonSet' && orphan.kind === 'Pod';
    const adopted = { ...(isDaemon ? asDaemonOf(world, controller, orphan) : orphan), owner };
    cluster.put(adopted);
    if (orphan.kind === 'ControllerRevision') continue;
    journal.adoptions.set(refKey(orphan), { orphan: refOf(orphan), by: refOf(controller) });
    journal.note({ code: 'adopts', object: refOf(controller) });
    if (orphan.kind !== 'Pod') continue;
    if (journal.placed.has(orphan.key)) journal.placed.set(orphan.key, adopted as PodRecord);
    if (queue.has(adopted as PodRecord)) queue.add(adopted as PodRecord);
  }
  return orphans.length > 0;
}

/** The controller that would take a new pod or ReplicaSet. A DaemonSet is left out: it waits for the pod to get a node. */
export function adopterOf(cluster: Cluster, orphan: Meta): Owner | undefined {
  const controller = [...ADOPTED_KINDS]
    .filter(([kind, adopted]) => kind !== 'DaemonSet' && adopted.includes(orphan.kind))
    .flatMap(([kind]) => cluster.all(kind, orphan.namespace) as Templated[])
    .find((each) => wants(each, orphan));
  return controller && ownerRefTo(controller);
}

/** Tells a controller of what it has been given. */
export function announceAdoption(world: World, { namespace }: Meta, { kind, name }: Owner): void {
  const controller = { kind, namespace, name };
  world.journal.note({ code: 'adopts', object: controller });
  world.wake(controller);
}
