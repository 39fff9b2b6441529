import { claimNameOf } from '../kube/pod-spec';
import type { Condition, PodRecord } from './records/records';

/** Succeeded and Failed pods hold nothing, and the scheduler does not see them. */
export const isFinished = (pod: PodRecord): boolean => pod.phase === 'Succeeded' || pod.phase === 'Failed';

export const isTerminating = (pod: PodRecord): boolean => pod.deletedAt !== undefined;

export const isEvicted = (pod: PodRecord): boolean => pod.phase === 'Failed' && pod.reason === 'Evicted';

export const isReady = (pod: PodRecord): boolean => pod.readiness === 'True';

/** As budgets and rollouts count a pod. */
export const isHealthy = (pod: PodRecord | undefined): boolean =>
  !!pod && isReady(pod) && !isTerminating(pod);

/** Neither finished nor on its way out: what a controller counts towards its replicas. */
export const isActive = (pod: PodRecord): boolean => !isFinished(pod) && !isTerminating(pod);

/** The name of the node that the pod takes room on. */
export const residenceOf = (pod: PodRecord): string | undefined =>
  isFinished(pod) ? undefined : pod.nodeName;

export const conditionOf = (
  record: { conditions: readonly Condition[] },
  type: string,
): Condition | undefined => record.conditions.find((condition) => condition.type === type);

export function claimNamesOf(pod: PodRecord): string[] {
  const names: string[] = [];
  for (const volume of pod.spec.volumes) {
    const name = claimNameOf(pod.name, volume);
    if (name) names.push(name);
  }
  return names;
}

/** Now, or the last time that it ended. */
export const wasKilledForMemory = (pod: PodRecord, container: string): boolean =>
  pod.containerStates.some(
    ({ name, reason, lastExit }) => name === container && [reason, lastExit?.reason].includes('OOMKilled'),
  );

export const claimsDevices = ({ spec }: PodRecord): boolean => spec.resourceClaims.length > 0;
