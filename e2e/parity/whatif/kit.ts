import type { Step } from '../../../src/whatif/steps';
import type { Manifest } from '../../lab/api';
import * as lab from '../../lab/objects';

/** Builders for one scenario. Its pods keep to its own nodes, so that many can share a control plane. */
export function kitFor(id: string) {
  const name = (short: string) => `${id}-${short}`;
  const confined =
    (build: (name: string, options: lab.WorkloadOptions) => Manifest, app: string) =>
    (
      replicas: number | undefined,
      cpu: string,
      { named = app, podSpec, ...options }: lab.WorkloadOptions & { named?: string } = {},
    ) =>
      build(named, {
        namespace: id,
        replicas,
        requests: { cpu },
        ...options,
        podSpec: { ...podSpec, nodeSelector: { scenario: id, ...podSpec?.nodeSelector } },
      });
  const target = (kind: string, own: string) => ({ kind, namespace: id, name: own });
  const localVolume = (host: string) => ({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: name(host), labels: { scenario: id } },
    spec: {
      storageClassName: id,
      capacity: { storage: '1Gi' },
      accessModes: ['ReadWriteOnce'],
      local: { path: '/data' },
      nodeAffinity: {
        required: {
          nodeSelectorTerms: [
            { matchExpressions: [{ key: lab.HOSTNAME, operator: 'In', values: [name(host)] }] },
          ],
        },
      },
    },
  });
  return {
    id,
    name,
    target,
    nodes: (...cpus: number[]) =>
      cpus.map((cpu, at) =>
        lab.node(name(`n${at + 1}`), { cpu: `${cpu}`, zone: `z${at % 2}`, labels: { scenario: id } }),
      ),
    on: (...shorts: string[]) => ({ names: shorts.map(name) }),
    web: confined(lab.deployment, 'web'),
    set: confined(lab.replicaSet, 'web'),
    db: confined(lab.statefulSet, 'db'),
    agent: confined(lab.daemonSet, 'agent'),
    job: confined(lab.job, 'job'),
    bare: confined(lab.pod, 'bare'),
    budget: (spec: object, app = 'web') => lab.disruptionBudget(app, spec, id),
    policy: (kind: string, spec: object) => ({
      apiVersion: 'v1',
      kind,
      metadata: { name: 'policy', namespace: id },
      spec,
    }),
    disks: (volumeBindingMode: string, ...hosts: string[]) => [
      {
        apiVersion: 'storage.k8s.io/v1',
        kind: 'StorageClass',
        metadata: { name: id },
        provisioner: 'kubernetes.io/no-provisioner',
        volumeBindingMode,
      },
      ...hosts.map(localVolume),
    ],
    claim: {
      storageClassName: id,
      accessModes: ['ReadWriteOnce' as const],
      resources: { requests: { storage: '1Gi' } },
    },
    apply: (...objects: Manifest[]): Step => ({ type: 'apply', objects }),
    scale: (kind: string, own: string, replicas: number): Step => ({
      type: 'scale',
      target: target(kind, own),
      replicas,
    }),
  };
}
