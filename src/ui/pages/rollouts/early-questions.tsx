import type { ObjectRef } from '../../../engine/types/core';
import { useEngineQuery } from '../../hooks/use-engine-query';
import { useUrlState } from '../../hooks/use-url-state';

/** Asks what the page's sections will, before they are drawn. Its answers and progress redraw nothing else. */
export function EarlyQuestions({ workload: ref }: { workload: ObjectRef }) {
  const [[from], [to], [undo]] = [useUrlState('from', ''), useUrlState('to', ''), useUrlState('undo', '')];
  useEngineQuery('rolloutDiff', { ref, whole: false }, { enabled: !from && !to });
  useEngineQuery('rolloutUndo', { ref }, { enabled: !undo });
  useEngineQuery('rolloutUndoCheck', { ref }, { enabled: !undo, slow: true });
  return null;
}
