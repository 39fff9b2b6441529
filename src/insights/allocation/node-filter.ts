import type { NodeEntry } from '../../cluster/node-entry';
import { perEntry } from '../../cluster/per-entry';
import { matches, parseSelector } from '../../kube/selector';
import { flagsOf } from './node-state';

export interface NodeFilter {
  /** A part of the name, in any case. */
  name?: string;
  /** As `kubectl -l` takes it. */
  selector?: string;
  /** Only the nodes that run one of its pods. Their sums still count every pod. */
  namespace?: string;
  /** The label of one of its flags, such as `Cordoned`. */
  status?: string;
}

/** A view's queries all ask about one selector. */
const lastSelection = perEntry(() => ({ selector: '', passes: true }));

/** Throws an InputError if the selector is malformed. */
export function nodeMatcher({
  name = '',
  selector = '',
  namespace,
  status,
}: NodeFilter): (entry: NodeEntry) => boolean {
  const part = name.trim().toLowerCase();
  const requirements = parseSelector(selector);
  function isSelected(entry: NodeEntry): boolean {
    const last = lastSelection(entry);
    if (last.selector !== selector) {
      last.selector = selector;
      last.passes = matches(requirements, entry.node.labels);
    }
    return last.passes;
  }
  return (entry) =>
    (!part || entry.node.name.toLowerCase().includes(part)) &&
    (requirements.length === 0 || isSelected(entry)) &&
    (!status || flagsOf(entry).some(({ label }) => label === status)) &&
    (!namespace || entry.pods.some((pod) => pod.namespace === namespace));
}
