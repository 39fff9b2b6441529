import type { Cluster } from '../../../cluster/cluster';
import { group } from '../../../cluster/groups';
import type { NodeRecord } from '../../../cluster/records/records';
import { HOSTNAME_LABEL, matches, selectorOf } from '../../../kube/selector';
import { compareText } from '../../../kube/table';
import {
  type Claim,
  classNameOf,
  hostnamesByTerm,
  isReachable,
  sizeOf,
  sizeRequested,
  type Volume,
} from './claims';

function isPromisedTo({ spec }: Volume, claim: Claim): boolean {
  const { namespace, name, uid } = spec?.claimRef ?? {};
  return namespace === claim.namespace && name === claim.name && (!uid || !claim.uid || uid === claim.uid);
}

const modeOf = ({ spec }: Claim | Volume) => spec?.volumeMode ?? 'Filesystem';

const attributesOf = ({ spec }: Claim | Volume) => spec?.volumeAttributesClassName ?? '';

/** A volume that no controller has seen yet has no phase, and would be made Available at once. */
const isFreeFor = (volume: Volume, { spec }: Claim) =>
  !volume.spec?.claimRef &&
  (volume.status?.phase ?? 'Available') === 'Available' &&
  matches(selectorOf(spec?.selector) ?? [], volume.labels) &&
  (spec?.accessModes ?? []).every((mode) => volume.spec?.accessModes?.includes(mode));

/** The existing volumes that could serve a waiting claim. */
export class VolumeMatcher {
  private readonly promised: Volume | undefined;
  /** Smallest first. Local volumes are filed by hostname, so that a node tries only its own. */
  private readonly free: Volume[];
  private readonly byHostname = new Map<string | undefined, number[]>();

  constructor(claim: Claim, cluster: Cluster) {
    const [className, size] = [classNameOf(claim), sizeRequested(claim)];
    const suitable = [group.volumesFor(claim), group.volumesFor()]
      .flatMap((name) => cluster.inGroup<'PersistentVolume'>(name))
      .filter(
        (volume) =>
          classNameOf(volume) === className && (isPromisedTo(volume, claim) || isFreeFor(volume, claim)),
      )
      .filter((volume) => modeOf(volume) === modeOf(claim) && attributesOf(volume) === attributesOf(claim))
      .map((volume) => ({ volume, size: sizeOf(volume) }))
      .filter((candidate) => candidate.size >= size && candidate.volume.deletedAt === undefined)
      .sort((a, b) => a.size - b.size || compareText(a.volume.name, b.volume.name))
      .map(({ volume }) => volume);
    this.promised = suitable.find((volume) => volume.spec?.claimRef);
    this.free = this.promised ? [] : suitable;
    for (const [rank, volume] of this.free.entries()) {
      const named = hostnamesByTerm(volume);
      for (const hostname of named.length === 0 || named.includes(undefined) ? [undefined] : named.flat()) {
        if (!this.byHostname.get(hostname)?.push(rank)) this.byHostname.set(hostname, [rank]);
      }
    }
  }

  smallestOn(node: NodeRecord, taken: readonly Volume[]): Volume | undefined {
    if (this.promised) return isReachable(this.promised, node) ? this.promised : undefined;
    const first = (hostname: string | undefined) =>
      this.byHostname.get(hostname)?.find((rank) => {
        const volume = this.free[rank] as Volume;
        return !taken.includes(volume) && isReachable(volume, node);
      }) ?? this.free.length;
    return this.free[Math.min(first(undefined), first(node.labels[HOSTNAME_LABEL]))];
  }
}
