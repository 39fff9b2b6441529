export type { Allocation, PodsKnown } from '../../insights/allocation/allocation';
export type {
  BayBars,
  BayCell,
  BayCells,
  BayGroup,
  BayNode,
  BayOptions,
  BayOrder,
  BayPlan,
  BayPod,
  BayRow,
  CellColumns,
} from '../../insights/allocation/bay-plan/model';
export type { Capacity, ResourceCapacity } from '../../insights/allocation/capacity';
export type { NodeFilter } from '../../insights/allocation/node-filter';
export type { NodeRow } from '../../insights/allocation/node-rows';
export type { NodeSheet } from '../../insights/allocation/node-sheet';
export type { NodeFlag } from '../../insights/allocation/node-state';
export type { ContainerRow, PodSheet } from '../../insights/allocation/pod-sheet';
export type { RequestWorking } from '../../insights/allocation/request-steps';
export type { Resident } from '../../insights/allocation/residents';
export type { EventRow } from '../../insights/event-log';
