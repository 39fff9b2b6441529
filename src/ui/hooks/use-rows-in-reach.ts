import { type RefObject, useLayoutEffect, useState } from 'react';
import { flushSync } from 'react-dom';

/** A list of up to this many rows is drawn at once, wherever it lies on the page. */
const SHORT_LIST = 50;
/** Rows that nobody sees wait this long, which outlasts the gap between two keys of a filter. */
const UNSEEN_ROWS_DELAY_MS = 400;

function rowsAboveFold(box: HTMLElement, rowHeight: number): number {
  const { top, bottom } = box.getBoundingClientRect();
  const isInUse = box.scrollTop > 0 || box.contains(document.activeElement);
  if (bottom <= innerHeight || isInUse) return Infinity;
  return Math.max(0, Math.ceil((innerHeight - top) / rowHeight));
}

/** How many rows of a long list's box to draw: in each new view first those on the screen, and then all. */
export function useRowsInReach(
  ref: RefObject<HTMLElement | null>,
  { count, height, viewKey }: { count: number; height: number; viewKey: string },
): number {
  const [reach, setReach] = useState(0);
  const isLong = count > SHORT_LIST;
  // A short list that grows long keeps its rows, one of which may have the focus.
  if (count > 0 && !isLong && reach !== Infinity) setReach(Infinity);
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box || !isLong) return;
    const measure = () => setReach(rowsAboveFold(box, height));
    const measureBeforePaint = () => flushSync(measure);
    const listening = new AbortController();
    const { signal } = listening;
    for (const type of ['scroll', 'resize'])
      addEventListener(type, measureBeforePaint, { signal, capture: true });
    box.addEventListener('focusin', measure, { signal });
    // The box also comes up when something above it shrinks.
    const observer = new ResizeObserver(measureBeforePaint);
    observer.observe(document.body);
    const timer = setTimeout(() => {
      stop();
      setReach(Infinity);
    }, UNSEEN_ROWS_DELAY_MS);
    function stop() {
      clearTimeout(timer);
      listening.abort();
      observer.disconnect();
    }
    measure();
    return stop;
  }, [ref, isLong, height, viewKey]);
  return isLong ? reach : Infinity;
}
