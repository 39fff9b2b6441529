import { describe, expect, it } from 'vitest';
import { autoscaled, minutesAgo } from '../../testing/autoscalers';
import { clusterOf, node, object, pod, workload } from '../../testing/builders';
import { contextOf } from '../../testing/pending';
import { SILENT } from '../../testing/traces';
import { inFull } from '../findings/finding';
import { settledReport } from '../pending/pod-report';
import { neverCreated } from '../pods/never-created';
import { gonePodReport } from '../rollouts/gone-pod';
import { workloadVerdict } from '../rollouts/status/workload-verdict';
import { joined, plainText } from '../text/sentence';
import { findersOf } from './finders';
import { stepSubjects } from './step-subjects';

const within = (...objects) => contextOf(clusterOf(node('a'), ...objects));
const commandsOf = (ways) => ways.map(({ command }) => command).join('\n');
const event = (reason, message, kind = 'Pod', name = 'web-0', namespace = 'default') =>
  object('Event', `${name}-${reason}`, {
    metadata: { namespace },
    ...{ type: 'Warning', reason, message, involvedObject: { kind, namespace, name } },
  });
const unready = (container, ready = {}, ...conditions) => ({
  conditions: [{ type: 'Ready', status: 'False', ...ready }, ...conditions],
  containerStatuses: [{ name: 'app', ...container }],
});
const crashed = (exitCode, reason = 'Error') =>
  unready({
    restartCount: 5,
    state: { waiting: { reason: 'CrashLoopBackOff' } },
    lastState: { terminated: { exitCode, reason } },
  });

function explained(...objects) {
  const context = within(...objects);
  const { headline, detail, waysOut } = settledReport(
    context,
    context.cluster.get('Pod', 'default', 'web-0'),
  );
  return `${plainText(joined([headline, detail]))}\n${commandsOf(waysOut)}`;
}

const findingsIn = (context, type) =>
  findersOf(context.cluster)
    .flatMap((finder) => [...finder.find(context, undefined)])
    .filter((finding) => finding?.type === type)
    .map(inFull)
    .map(({ headline, cause }) => plainText(joined([headline, cause], '. ')));

describe('a readiness gate', () => {
  const gated = (...conditions) =>
    explained(
      pod('web-0', {
        on: 'a',
        status: unready(
          { ready: true, state: { running: {} } },
          { message: 'the status of pod readiness gate "lb.example/web" is not "True"' },
          ...conditions,
        ),
      }),
      event('Unhealthy', 'Readiness probe failed: refused'),
    );

  it('is blamed, and not a probe that failed at the start', () => {
    expect(gated({ type: 'lb.example/web', status: 'False', message: 'No answer' })).toMatch(
      /readiness gate lb.example\/web is False: No answer/,
    );
  });
  it('may have no controller', () => expect(gated()).toContain('has not been set by any controller'));
});

describe('a container that restarts', () => {
  const liveness = { livenessProbe: { initialDelaySeconds: 20 } };
  const failure = event('Unhealthy', 'Liveness probe failed: refused');
  const kill = event('Killing', 'Container app failed liveness probe, will be restarted');
  const running = unready({
    restartCount: 5,
    state: { running: {} },
    lastState: { terminated: { exitCode: 137, reason: 'OOMKilled' } },
  });

  it.each([
    [
      liveness,
      crashed(143),
      [failure],
      /liveness probe, which gives it about 50 seconds.*DelaySeconds":150/s,
    ],
    [liveness, crashed(2), [kill], /keeps being killed/],
    [{ ...liveness, startupProbe: {} }, crashed(137), [failure], /fails its liveness probe, and has/],
    [{ startupProbe: {} }, crashed(137), [event('Unhealthy', 'Startup probe failed')], /about 30 seconds/],
    [liveness, crashed(1), [failure], /exited with code 1.*logs pod\/web-0 --container=app --previous/s],
    [{}, crashed(137), [failure], /exited with code 137/],
    [liveness, crashed(137, 'OOMKilled'), [failure], /out of memory.*no memory limit/],
    [{}, crashed(128, 'StartError'), [], /command that cannot be run/],
    [liveness, running, [failure], /has not passed its readiness probe.*last was killed for running out/],
  ])('case %#', (probes, status, events, expected) => {
    const set = workload('StatefulSet', 'web', { containers: [{ name: 'app', ...probes }] });
    expect(explained(set, pod('web-0', { on: 'a', owner: set, status }), ...events)).toMatch(expected);
  });
});

it('a refused pull leads to the pull secret that is missing', () => {
  const status = unready({ state: { waiting: { reason: 'ErrImagePull', message: '401 Unauthorized' } } });
  const missing = event(
    'NoSecret',
    'Unable to retrieve some image pull secrets (registry); attempting anyway',
  );
  expect(explained(pod('web-0', { on: 'a', status }), missing)).toContain(
    'cannot get its pull secret registry',
  );
});

it('a failed Job leads to the log of the container that failed', () => {
  const job = object('Job', 'once', {
    spec: {},
    status: { conditions: [{ type: 'Failed', status: 'True' }] },
  });
  const status = { phase: 'Failed', ...unready({ state: { terminated: { exitCode: 3 } } }) };
  const context = within(job, pod('try', { on: 'a', owner: job, status }));
  const { remedy } = workloadVerdict(context, context.cluster.get('Job', 'default', 'once')).explain();
  expect(remedy.command).toContain('logs pod/try --container=app');
});

describe('evicted pods', () => {
  const set = workload('StatefulSet', 'web');
  const evicted = (message, ...ages) =>
    ages.map((minutes, at) =>
      pod(`web-${at}`, {
        ...{ on: 'a', owner: set },
        status: { phase: 'Failed', reason: 'Evicted', message, startTime: minutesAgo(minutes) },
      }),
    );

  it.each([
    ['Pod ephemeral local storage usage exceeds the total limit of containers 1Gi. ', 'storage limit of 1Gi'],
    ['Usage of EmptyDir volume "tmp" exceeds the limit "2Gi". ', 'tmp grew past its sizeLimit of 2Gi'],
    [
      'The node was low on resource: memory. Container app was using 900Mi, request is 0, has larger consumption.',
      'app was using 900Mi with a request of 0',
    ],
    [`low on resource: ${'a'.repeat(100_000)}`, 'The kubelet said'],
  ])('say why: %#', (message, words) => {
    expect(explained(set, ...evicted(message, 5))).toContain(words);
  });
  it('are a finding while it keeps happening', () => {
    const found = (...ages) => findingsIn(within(set, evicted('Full', ...ages)), 'evicted');
    expect(found(5, 30, 900)).toEqual([expect.stringMatching(/^2 pods of web were evicted.*web-0, 5 min/)]);
    expect(found(5, 900)).toEqual([]);
  });
});

it('a pod that lingers is a finding, unless its node is the cause', () => {
  const found = (on, minutes) => {
    const metadata = { deletionTimestamp: minutesAgo(minutes), finalizers: ['ci.example/report'] };
    const objects = [node('b', { status: SILENT }), pod('web-0', { on, metadata })];
    return findingsIn(within(objects), 'not-terminated');
  };
  expect(found('a', 60)).toEqual([expect.stringMatching(/stuck terminating.*ci.example\/report/)]);
  expect([...found('a', 1), ...found('b', 60)]).toEqual([]);
});

describe('a webhook that does not answer', () => {
  const call = (error) =>
    `failed calling webhook "add.example.io": Post "https://hook-api.hooks.svc:443/mutate": ${error}`;
  const DOWN = call('no endpoints available for service "hook-api"');
  const server = workload('StatefulSet', 'hook', { namespace: 'hooks' });
  const serving = (status) => pod('hook-0', { on: 'a', namespace: 'hooks', owner: server, status });
  const service = object('Service', 'hook-api', {
    metadata: { namespace: 'hooks' },
    spec: { selector: { app: 'other' } },
  });
  const configuration = {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: 'hooks' },
    webhooks: [{ name: 'add.example.io' }],
  };

  it.each([
    [DOWN, [serving(crashed(1))], /hooks\/hook, has no ready pod: hook-0 keeps crashing/],
    [DOWN, [event('FailedCreate', DOWN, 'StatefulSet', 'hook', 'hooks')], /must pass the same webhook/],
    [DOWN, [service, serving(crashed(1))], /cannot be reached\.\n/],
    [call('context deadline exceeded'), [serving()], /is ready, so the API server may have no route/],
    [call('x509: certificate has expired'), [serving()], /does not accept its certificate/],
    [
      call('service "hook-api" not found'),
      [configuration],
      /does not exist.*configuration\/hooks -p.*Ignore/s,
    ],
  ])('case %#', (message, objects, expected) => {
    const web = workload('StatefulSet', 'web');
    const context = within(web, server, event('FailedCreate', message, 'StatefulSet', 'web'), ...objects);
    const { sentence, waysOut } = neverCreated(context, context.cluster.get('StatefulSet', 'default', 'web'));
    expect(`${plainText(sentence)}\n${commandsOf(waysOut)}`).toMatch(expected);
  });
});

it('an HPA without metrics leads to the server that is down', () => {
  const server = workload('Deployment', 'metrics-server');
  const set = workload('ReplicaSet', 'metrics-server-1', { owner: server });
  const failure = {
    type: 'ScalingActive',
    status: 'False',
    reason: 'FailedGetResourceMetric',
    message: 'unable to get metrics for resource cpu: the server is currently unable to handle the request',
  };
  const found = (status) => {
    const others = [server, set, pod('metrics-0', { on: 'a', owner: set, status })];
    const { context } = autoscaled({ status: { currentReplicas: 4, conditions: [failure] }, others });
    return findingsIn(context, 'autoscaler').join();
  };
  expect(found(crashed(1))).toContain('The metrics server, default/metrics-0, keeps crashing');
  expect(found()).not.toContain('The metrics server');
});

describe('a CronJob', () => {
  const daily = (hour, status) =>
    object('CronJob', 'report', {
      spec: { schedule: `${hour} * * *`, startingDeadlineSeconds: 10 },
      status,
    });
  const recordOf = ({ cluster }) => cluster.get('CronJob', 'default', 'report');

  it.each([
    ['0 6', 30 * 60, 'overdue'],
    ['50 11', 24 * 60 + 10, 'scheduled'],
    ['0 6', 6 * 60, 'scheduled'],
  ])('due at %s that last ran %d minutes ago is %s', (hour, minutes, state) => {
    const last = minutesAgo(minutes);
    const context = within(daily(hour, { lastScheduleTime: last, lastSuccessfulTime: last }));
    expect(workloadVerdict(context, recordOf(context)).state).toBe(state);
  });

  it('is offered the run that went with a deleted pod, until one has succeeded', () => {
    const run = `report-${Date.parse(minutesAgo(360)) / 60_000}`;
    const offer = (minutes) => {
      const other = object('Job', 'other', { spec: {} });
      const context = within(other, daily('0 6', { lastSuccessfulTime: minutesAgo(minutes) }));
      const gone = { kind: 'Pod', namespace: 'default', name: `${run}-x2x4q` };
      return gonePodReport(context, gone, recordOf(context)).rerun?.command;
    };
    expect(offer(1800)).toBe(`kubectl -n default create job --from=cronjob/report rerun-${run}`);
    expect(offer(10)).toBeUndefined();
  });
});

it("a scenario's subjects are the objects that exist and that it acts on", () => {
  const [web, fresh] = [workload('Deployment', 'web'), workload('Deployment', 'fresh')];
  const subjects = stepSubjects(within(web).cluster, [
    { type: 'apply', objects: [web, fresh] },
    { type: 'drain', nodes: { names: ['a'] } },
    { type: 'drain', nodes: { names: ['added'] } },
    { type: 'delete', target: { kind: 'Pod', namespace: 'default', name: 'off' }, enabled: false },
  ]);
  expect(subjects.map(({ name }) => name)).toEqual(['web', 'a']);
});
