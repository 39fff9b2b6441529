/** Extended resources, such as `nvidia.com/gpu`, that a DeviceClass provides on the nodes that do not list them. */
import type { IResourceClaimSpec } from 'kubernetes-models/resource.k8s.io/v1';
import type { Cluster } from '../../../cluster/cluster';
import { perRecord } from '../../../cluster/records/per-record';
import type { NodeRecord, PodRecord } from '../../../cluster/records/records';
import { CLASS_RESOURCE } from '../../../kube/devices';
import type { PodSpec } from '../../../kube/pod-spec';
import { isCoreResource, isExtendedResource } from '../../../kube/resources';
import { compareText } from '../../../kube/table';

/** One container's amount of one such resource. */
export interface ExtendedRequest {
  resource: string;
  name: string;
  deviceClassName: string;
  count: number;
}

/** Of the classes that name a resource, the newest provides it. */
function classFor(cluster: Cluster, resource: string): string | undefined {
  if (resource.startsWith(CLASS_RESOURCE) && cluster.behaviours.devicesBackExtendedResources)
    return cluster.get('DeviceClass', '', resource.slice(CLASS_RESOURCE.length))?.name;
  if (!isExtendedResource(resource)) return undefined;
  return cluster
    .all('DeviceClass')
    .filter(({ spec }) => spec?.extendedResourceName === resource)
    .sort((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0) || compareText(a.name, b.name))[0]?.name;
}

const NO_REQUESTS: readonly ExtendedRequest[] = [];

const asksForMoreThanCore = perRecord(({ containers }: PodSpec) =>
  containers.some(({ requests }) => !Object.keys(requests).every(isCoreResource)),
);

export function extendedRequestsOf(cluster: Cluster, { spec }: PodRecord): readonly ExtendedRequest[] {
  if (cluster.count('DeviceClass') === 0 || !asksForMoreThanCore(spec)) return NO_REQUESTS;
  return spec.containers.flatMap(({ requests }, container) =>
    Object.entries(requests).flatMap(([resource, count], at) => {
      const deviceClassName = count > 0 && classFor(cluster, resource);
      const name = `container-${container}-request-${at}`;
      return deviceClassName ? [{ resource, name, deviceClassName, count }] : [];
    }),
  );
}

/** Whether the node leaves a resource that a class provides to its devices. Otherwise a device plugin counts it. */
export const leavesToDevices = (
  { behaviours }: Cluster,
  { allocatable }: NodeRecord,
  resource: string,
): boolean => (behaviours.devicesBackExtendedResources ? !allocatable[resource] : !(resource in allocatable));

/** The spec of the claim that the scheduler makes for the pod on this node, if it needs one there. */
export function extendedClaimOn(
  cluster: Cluster,
  node: NodeRecord,
  extended: readonly ExtendedRequest[],
): IResourceClaimSpec | undefined {
  const requests = extended
    .filter(({ resource }) => leavesToDevices(cluster, node, resource))
    .map(({ name, deviceClassName, count }) => ({ name, exactly: { deviceClassName, count } }));
  return requests.length > 0 ? { devices: { requests } } : undefined;
}
