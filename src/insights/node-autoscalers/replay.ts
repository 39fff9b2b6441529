import type { PodRecord } from '../../cluster/records/records';
import type { ObjectRef } from '../../kube/object';
import type { Sentence } from '../text/sentence';

/** Whether its autoscaler would remove one node. Plain data. */
export interface NodeVerdict {
  node: string;
  /** Its group or pool, as its label has it. */
  group?: string;
  removable: boolean;
  /** Why it stays, under the autoscaler's own name where it has one. */
  reason?: string;
  /** The pod that holds it, and for `BlockedByPod` the rule. */
  pod?: ObjectRef;
  rule?: string;
  /** A clause that follows "stays:" or "can go:". */
  why: Sentence;
  detail?: Sentence;
  /** What would free it. */
  remedy?: Sentence;
  command?: string;
  /** Where the real drain would fail, or lose something, although the autoscaler will try it. */
  drainRisks?: Sentence[];
  /** What the autoscaler itself has said in events. */
  said?: { reason: string; message: string; at: number | undefined }[];
}

export interface Growth {
  group: string;
  nodes: number;
  text: Sentence;
}

/** One of an autoscaler's flags, and where its value comes from. */
export interface FlagInUse {
  name: string;
  value: string;
  origin: 'pod' | 'settings' | 'assumed';
}

/** What one autoscaler would do now. */
export interface AutoscalerReplay {
  nodes: NodeVerdict[];
  /** How many of the removable nodes stay all the same, for their groups' minimums. Which they are is chance. */
  heldByMinimum?: number;
  /** Each node was judged alone, so not all that are removable may go together. */
  isEachAlone?: boolean;
  /** Why it does nothing at all for now. */
  halted?: Sentence;
  growth?: Growth[];
  /** Waiting pods for which it adds no node. `isUnsure` where a group that could not be replayed may help. */
  notHelped?: { pod: PodRecord; why: Sentence; isUnsure?: boolean }[];
  /** How many it may add nodes for, where their number cannot be replayed. */
  mayHelp?: number;
  /** How soon nodes go, and how many at once. */
  pace: Sentence[];
  flags?: FlagInUse[];
  caveats: Sentence[];
}
