import type { Cluster } from '../cluster/cluster';
import { InputError } from '../kube/input-error';
import { PRESETS, type SchedulerConfig } from '../scheduler/config/profile';
import { addNodes } from './actions/add-nodes';
import { patch, setRequests, setTemplate } from './actions/edit';
import { cordon, drain, label, noteAddedNodes, removeNodes, taint, untaint } from './actions/nodes';
import { replaceNodes } from './actions/replace-nodes';
import { autoscalerOf, deleteObject, scale, scaleToMaximum } from './actions/workloads';
import { install } from './extensions/install';
import { conclude } from './outcome/conclude';
import type { ScenarioResult, ScenarioRun } from './result';
import { StepProgress } from './step-progress';
import type { Step } from './steps';
import { createWorld, type PlayOptions, settle, type World } from './world/world';

function* act(world: World, step: Step): Generator<void, unknown> {
  if ('nodes' in step) noteAddedNodes(world, step.nodes);
  switch (step.type) {
    case 'apply':
      return yield* install(world, step);
    case 'patch':
      return yield* patch(world, step);
    case 'set-requests':
      return yield* setRequests(world, step);
    case 'set-template':
      return yield* setTemplate(world, step);
    case 'scale':
      yield* scale(world, step.target, step.replicas);
      if (autoscalerOf(world.cluster, step.target))
        world.recorder.note({ code: 'autoscaled', object: step.target });
      return;
    case 'hpa-max':
      return yield* scaleToMaximum(world, step.target);
    case 'delete':
      return deleteObject(world, step.target);
    case 'cordon':
    case 'uncordon':
      return cordon(world, step.nodes, step.type === 'cordon');
    case 'drain':
      return yield* drain(world, step.nodes);
    case 'taint':
      return taint(world, step);
    case 'untaint':
      return untaint(world, step);
    case 'label':
      return label(world, step);
    case 'remove-nodes':
      return yield* removeNodes(world, step);
    case 'add-nodes':
      return yield* addNodes(world, step);
    case 'replace-nodes':
      return yield* replaceNodes(world, step);
    case 'profile':
      world.queue.scheduler.config = PRESETS[step.preset];
      return world.queue.retryAll();
    default:
      return step satisfies never;
  }
}

/** Runs some of the world's work, and reports progress at each of its pauses. */
export function* reporting(
  world: World,
  work: Generator<void, unknown>,
  done: number,
  total: number,
  step?: StepProgress,
): ScenarioRun<void> {
  while (!work.next().done) yield { done, total, placed: world.recorder.placed.size, pods: step?.of(world) };
}

/** Plays the steps on a fork, and lets things settle after each. A step that cannot be played is skipped. */
export function* play(
  cluster: Cluster,
  config: SchedulerConfig,
  steps: readonly Step[],
  options: PlayOptions = {},
): ScenarioRun<ScenarioResult> {
  const progress = new StepProgress();
  const world = createWorld(cluster, config, {
    ...options,
    onTurn(pod, world) {
      progress.count(pod);
      options.onTurn?.(pod, world);
    },
  });
  const { recorder } = world;
  const total = steps.length;
  for (const [index, step] of steps.entries()) {
    if (step.enabled === false) continue;
    try {
      progress.begin(world, step);
      yield* reporting(world, act(world, step), index, total, progress);
      progress.foresee(world);
      yield* reporting(world, settle(world), index, total, progress);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      recorder.stepErrors.push({ step: index, message: error.message });
      world.work.abandon();
    }
  }
  // Pods that were pending get their turn even if no step was played.
  yield* reporting(world, recorder.stepErrors.length > 0 ? world.queue.pass() : settle(world), total, total);
  return yield* conclude(world, { done: total, total, placed: recorder.placed.size });
}
