/** Applies a second manifest to objects that others have edited, and compares the what-if with kubectl's dry run. */
import { isDeepStrictEqual } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { CATALOG } from '../../../src/addons/catalog';
import { templateOf } from '../../../src/cluster/records/read-workload';
import { compileDraft } from '../../../src/formats/scenario-text';
import { LAST_APPLIED } from '../../../src/kube/applied-fields';
import { parsePodSpec } from '../../../src/kube/pod-spec';
import { templateFingerprint } from '../../../src/kube/pod-template';
import { Trimmer } from '../../../src/sources/snapshot/trim';
import { clusterOf } from '../../../src/testing/builders';
import { played } from '../../../src/testing/scenarios';
import { type Lab, startLab } from '../../lab/lab';
import { Dice } from '../scheduler/dice';
import { randomHistory } from './random-manifests';

const FIRST_SEED = Number(process.env.SEED ?? 1);
const CASES = Number(process.env.CASES ?? (process.env.FULL ? 1000 : 40));
/** Objects are deleted after each batch, so that Services do not run out of addresses. */
const BATCH = 250;

const APPLY = {
  client: ['apply'],
  server: ['apply', '--server-side', '--force-conflicts'],
};

/** What others do with kubectl, each to all the objects that it is drawn for. */
const COMMANDS = [
  [/^(Deployment|StatefulSet|DaemonSet)$/, 'set resources -c app --requests=cpu=250m'],
  [/^(Deployment|StatefulSet|DaemonSet)$/, 'set env B=z E=z'],
  [/^(Deployment|StatefulSet|ReplicaSet)$/, 'scale --replicas=7'],
  [/^(StatefulSet|DaemonSet)$/, 'rollout restart'],
  [/./, 'label --overwrite cost=z owner=z'],
];

let lab: Lab;
beforeAll(async () => {
  lab = await startLab();
});
afterAll(() => lab?.stop());

/** kubectl holds a List to older rules, and refuses all of it for one item. */
const streamOf = (items) => items.map((item) => JSON.stringify(item)).join('\n');

async function kubectlOn(items, ...args) {
  return items.length > 0 ? lab.kubectl([...args, '-f', '-'], streamOf(items)) : { stdout: '', stderr: '' };
}

function itemsIn({ stdout }) {
  const printed = JSON.parse(stdout || '{"items":[]}');
  return new Map((printed.items ?? [printed]).map((item) => [item.metadata.name, item]));
}

const isNamedIn = (output, name) => new RegExp(`/${name}\\s`).test(output);

/** kubectl prints no object if it refuses one, so it is first asked which it accepts. */
async function dryRun(manifests, flags) {
  const { stdout, stderr } = await kubectlOn(manifests, ...flags, '--dry-run=server', '-o', 'name');
  const accepted = manifests.filter(({ metadata }) => isNamedIn(stdout, metadata.name));
  expect(accepted.length, stderr.slice(-2000)).toBeGreaterThanOrEqual(Math.floor(manifests.length / 2));
  const printed = await kubectlOn(accepted, ...flags, '--dry-run=server', '-o', 'json');
  const stored = itemsIn(printed);
  expect(stored.size, printed.stderr.slice(-2000)).toBe(accepted.length);
  return { stderr, stored };
}

const withBounds = ({ type = 'RollingUpdate', rollingUpdate } = {}, defaults) =>
  type === 'RollingUpdate' ? { ...defaults, ...rollingUpdate } : type;

/** The fields that an answer rests on, with the server's defaults. */
const SETTINGS = {
  Deployment: ({ replicas = 1, paused = false, strategy }) => [
    replicas,
    paused,
    withBounds(strategy, { maxSurge: '25%', maxUnavailable: '25%' }),
  ],
  StatefulSet: ({ replicas = 1, updateStrategy }) => [replicas, withBounds(updateStrategy, { partition: 0 })],
  DaemonSet: ({ updateStrategy }) => withBounds(updateStrategy, { maxSurge: 0, maxUnavailable: 1 }),
  ReplicaSet: ({ replicas = 1 }) => replicas,
  Job: ({ parallelism = 1 }) => parallelism,
  CronJob: ({ suspend = false, jobTemplate }) => [suspend, jobTemplate.spec.parallelism],
  Pod: ({ nodeSelector, tolerations }) => [nodeSelector, tolerations.map(({ key }) => key).sort()],
  Service: ({ type = 'ClusterIP', selector = {}, ports }) => [
    type,
    selector,
    ports.map(({ name, port }) => [name, port]),
  ],
  HorizontalPodAutoscaler: ({ minReplicas = 1, maxReplicas }) => [minReplicas, maxReplicas],
  PodDisruptionBudget: ({ selector, ...bounds }) => [selector && { ...selector.matchLabels }, bounds],
  ResourceQuota: ({ hard = {} }) => hard,
  PersistentVolumeClaim: ({ storageClassName, resources }) => [storageClassName, resources],
  Namespace: () => [],
};

const wholeTemplate = (record) => JSON.parse(templateFingerprint(templateOf(record)));
/** All that a snapshot leaves in plain sight, and that placement goes by. */
const placedBy = (record) => parsePodSpec(wholeTemplate(record).spec);

function summaryOf(cluster, { kind, metadata }, ofTemplate) {
  const record = cluster.get(kind, metadata.namespace ?? '', metadata.name);
  const { 'kubernetes.io/metadata.name': _, ...labels } = record.labels;
  const template = record.templateJson && ofTemplate(record);
  // The server gives a Job that has no labels those of its template, which no answer reads.
  return JSON.parse(
    JSON.stringify({ labels: kind !== 'Job' && labels, settings: SETTINGS[kind](record.spec), template }),
  );
}

/** The what-if's and the server's word on one step. `stored` is missing if the server refuses. */
function verdicts(live, step, stored, ofTemplate = wholeTemplate) {
  const result = step && played(clusterOf(structuredClone(live)), step);
  const isRefused = !result || result.refusedObjects.length + result.stepErrors.length > 0;
  return {
    ours: isRefused ? 'refused' : summaryOf(result.after, live, ofTemplate),
    real: stored ? summaryOf(clusterOf(stored), live, ofTemplate) : 'refused',
  };
}

const applyStep = (manifest, baseline) =>
  compileDraft({ type: 'apply', manifests: JSON.stringify(manifest), baseline: JSON.stringify(baseline) })
    .step;

function withoutMetadata(object, ...fields) {
  const { [LAST_APPLIED]: _, ...annotations } = object.metadata.annotations ?? {};
  const metadata = { ...object.metadata, annotations };
  for (const field of fields) delete metadata[field];
  return { ...object, metadata };
}

/** By each way in which the base may be known. */
function comparisons({ first, next, applier, isEdited }, live, stored) {
  const step = applyStep(next);
  const snapshot = JSON.parse(JSON.stringify(new Trimmer(CATALOG).trim(live)));
  const isClientSide = applier === 'client';
  return {
    [`${applier}-side`]: verdicts(live, step, stored),
    ...(isClientSide && {
      baseline: verdicts(withoutMetadata(live, 'managedFields'), applyStep(next, first), stored),
    }),
    // Whether a Job's hidden values have changed is just what a snapshot cannot tell.
    ...(stored && { snapshot: verdicts(snapshot, step, stored, placedBy) }),
    ...(isClientSide &&
      !isEdited && { 'field set': verdicts(withoutMetadata(live), step, stored, placedBy) }),
  };
}

async function patchAsAnother({ first, patch }) {
  const live = await lab.api.get(first);
  const path = `${await lab.api.path(first)}?fieldManager=kubectl-patch`;
  const options = { body: patch, contentType: 'application/strategic-merge-patch+json' };
  let why = '';
  const stored = await lab.api.transport.json('PATCH', path, options).catch(({ message }) => {
    why = message;
  });
  if (!/^(Deployment|CronJob|\w+Set)$/.test(first.kind)) return {};
  const target = { kind: first.kind, namespace: 'default', name: first.metadata.name };
  return { patch: { ...verdicts(live, { type: 'patch', target, patch }, stored), why } };
}

async function compareBatch(seeds) {
  const drawn = seeds.map((seed) => {
    const dice = new Dice(seed);
    const history = randomHistory(dice, `case-${seed}`);
    const isEdited = dice.chance(0.75);
    const commands = COMMANDS.filter(
      ([kinds]) => isEdited && kinds.test(history.first.kind) && dice.chance(0.3),
    );
    const isPatched = isEdited && dice.chance(0.7);
    return { ...history, applier: dice.pick(['client', 'server']), isEdited, isPatched, commands, found: {} };
  });
  const firsts = (cases) => cases.map(({ first }) => first);
  let created = '';
  for (const [applier, flags] of Object.entries(APPLY)) {
    const own = drawn.filter((each) => each.applier === applier);
    created += (await kubectlOn(firsts(own), ...flags, '-o', 'name')).stdout;
  }
  const cases = drawn.filter(({ first }) => isNamedIn(created, first.metadata.name));
  for (const command of COMMANDS)
    await kubectlOn(
      firsts(cases.filter(({ commands }) => commands.includes(command))),
      ...command[1].split(' '),
    );
  for (const each of cases) if (each.isPatched) each.found = await patchAsAnother(each);
  for (const [applier, flags] of Object.entries(APPLY)) {
    const own = cases.filter((each) => each.applier === applier);
    const { stored, stderr } = await dryRun(
      own.map(({ next }) => next),
      flags,
    );
    for (const each of own) {
      const { name } = each.first.metadata;
      each.live = await lab.api.get(each.first);
      each.said = stderr
        .split('\n')
        .findLast((line) => line.includes(`"${name}"`))
        ?.slice(-400);
      Object.assign(each.found, comparisons(each, each.live, stored.get(name)));
    }
  }
  await Promise.all(cases.map(({ first }) => lab.api.delete(first)));
  return cases;
}

it('merges a manifest into an edited object as kubectl and the server do', {
  timeout: 180_000 + CASES * 1000,
}, async () => {
  await lab.api.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } });
  const seeds = Array.from({ length: CASES }, (_, at) => FIRST_SEED + at);
  const tally = {};
  let compared = 0;
  for (let start = 0; start < CASES; start += BATCH) {
    for (const { first, said, found } of await compareBatch(seeds.slice(start, start + BATCH))) {
      compared++;
      for (const [way, { ours, real, why = said }] of Object.entries(found)) {
        tally[way] ??= { cases: 0, refused: 0, agreed: 0 };
        tally[way].cases++;
        if (real === 'refused') tally[way].refused++;
        if (isDeepStrictEqual(ours, real)) tally[way].agreed++;
        expect.soft(ours, `${first.kind} ${first.metadata.name}, ${way}. ${why ?? ''}`).toEqual(real);
      }
    }
  }
  if (process.env.FULL) console.table(tally);
  expect(compared).toBeGreaterThan(CASES * 0.9);
});
