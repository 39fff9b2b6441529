import type { AddonWithHooks } from '../hooks';
import { autoscalerPod, PROGRAM } from './flags';
import { kinds, STATUS } from './kinds';
import { NAME, SAFE_TO_EVICT, SCALE_DOWN_DISABLED } from './marks';
import { isPresent, limitPassedBy, stateFor } from './pod-state';
import { replay } from './replay';

export const clusterAutoscaler: AddonWithHooks = {
  name: NAME,
  kinds,
  marks: {
    readAnnotations: [/^cluster-autoscaler\.((alpha|beta)\.)?kubernetes\.io\//],
    startupTaints: [/^(startup|ignore)-taint\.cluster-autoscaler\.kubernetes\.io\//],
    terminationTaints: [/^(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$/],
    flaggedPrograms: [PROGRAM],
    transientTaints: [/ClusterAutoscaler$/],
  },
  nodeAutoscaler: {
    isPresent,
    claims: ({ taints }) => taints.some(({ key }) => key.endsWith('ClusterAutoscaler')),
    stateFor,
    replay,
    limitPassedBy,
    statusElsewhere(cluster) {
      const { namespace = STATUS.namespace } = autoscalerPod(cluster) ?? {};
      return namespace === STATUS.namespace ? undefined : { ...STATUS, namespace };
    },
    keepNodeKey: SCALE_DOWN_DISABLED,
    doNotEvictKey: ({ annotations }) => (annotations[SAFE_TO_EVICT] === 'false' ? SAFE_TO_EVICT : undefined),
  },
  words: {
    keys: {
      'cluster-autoscaler.kubernetes.io': `safe-to-evict safe-to-evict-local-volumes scale-down-disabled
        enable-ds-eviction last-updated daemonset-pod`,
      '': 'ToBeDeletedByClusterAutoscaler DeletionCandidateOfClusterAutoscaler',
    },
    domains: `startup-taint.cluster-autoscaler.kubernetes.io
      ignore-taint.cluster-autoscaler.kubernetes.io status-taint.cluster-autoscaler.kubernetes.io`,
    names: 'cluster-autoscaler-status',
    vocabulary: 'counts',
  },
};
