import type { AddonWithHooks } from '../hooks';
import { DO_NOT_DISRUPT, doNotEvictKey } from './do-not-disrupt';
import { drift } from './drift';
import { kinds } from './kinds';
import { limitPassedBy } from './limits';
import { emptyPoolFor, POOL_LABEL, startupTaints } from './node-pools';
import { explains, replay } from './replay';
import { isPresent, isRefusal, stateFor } from './scale-up';

export const karpenter: AddonWithHooks = {
  name: 'Karpenter',
  kinds,
  marks: {
    readAnnotations: [/^karpenter\.sh\/do-not-/],
    startupTaints: [/^karpenter\.sh\/unregistered$/],
    terminationTaints: [/^karpenter\.sh\/disrupt(ed|ion)$/],
    transientTaints: [/^karpenter\.sh\//],
    poolLabels: [POOL_LABEL, 'karpenter.sh/provisioner-name'],
    purchaseLabels: ['karpenter.sh/capacity-type'],
  },
  nodeAutoscaler: {
    isPresent,
    claims: ({ labels, taints }) =>
      POOL_LABEL in labels || taints.some(({ key }) => key.startsWith('karpenter.sh/')),
    stateFor,
    replay,
    explains,
    doNotEvictKey,
    keepNodeKey: DO_NOT_DISRUPT,
    isOwnEvent: isRefusal,
    startupTaints,
    limitPassedBy,
    emptyPoolFor,
  },
  replacementPresets: [drift],
  words: {
    keys: {
      'karpenter.sh': `nodepool provisioner-name capacity-type initialized registered unregistered
        disrupted disruption do-not-disrupt do-not-evict do-not-consolidate termination`,
      'karpenter.k8s.aws': `ec2nodeclass instance-category instance-family instance-generation
        instance-size instance-cpu instance-cpu-manufacturer instance-memory instance-hypervisor
        instance-local-nvme instance-gpu-name instance-gpu-manufacturer instance-gpu-count
        instance-gpu-memory`,
      'karpenter.azure.com': 'sku-name sku-family sku-cpu sku-memory sku-version',
    },
    kinds: 'EC2NodeClass',
    choices:
      'Drifted Consolidatable Launched Underutilized WhenEmptyOrUnderutilized WhenUnderutilized Balanced Unconsolidatable',
    vocabulary:
      'budget cheaper consolidatable disruptions drift evictions nodeclaim nodeclass nodepool prevents replace',
    fields: `budgets consolidateAfter consolidationPolicy disruption expireAfter lastPodEventTime
      minValues nodeClassRef nodes reasons requirements startupTaints terminationGracePeriod`,
  },
};
