import { type RefObject, useLayoutEffect, useState } from 'react';
import { flushSync } from 'react-dom';

/** A list of up to this many rows is drawn wherever it lies on the page. */
const SHORT_LIST = 50;
/** Once the page is scrolled, rows are made ready up to this share of a screen ahead. */
const LOOK_AHEAD = 0.5;

function rowsAboveFold(box: HTMLElement, rowHeight: number): number {
  const { top, bottom } = box.getBoundingClientRect();
  const fold = innerHeight + Math.min(scrollY, LOOK_AHEAD * innerHeight);
  const isInUse = box.scrollTop > 0 || box.contains(document.activeElement);
  if (bottom <= fold || isInUse) return Infinity;
  return Math.max(0, Math.ceil((fold - top) / rowHeight));
}

/** How many rows of a long list's box are on the screen or about to be. Infinite when all are, or the list is in use. */
export function useRowsInReach(ref: RefObject<HTMLElement | null>, count: number, rowHeight: number): number {
  const [reach, setReach] = useState(0);
  const isLong = count > SHORT_LIST;
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box || !isLong) return;
    const measure = () => setReach(rowsAboveFold(box, rowHeight));
    const measureBeforePaint = () => flushSync(measure);
    const listening = new AbortController();
    const { signal } = listening;
    for (const type of ['scroll', 'resize', 'afterprint'])
      addEventListener(type, measureBeforePaint, { signal });
    addEventListener('beforeprint', () => flushSync(() => setReach(Infinity)), { signal });
    for (const type of ['focusin', 'scroll']) box.addEventListener(type, measure, { signal });
    // The box also comes up when something above it shrinks.
    const observer = new ResizeObserver(measure);
    observer.observe(document.body);
    measure();
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, [ref, isLong, rowHeight]);
  return isLong ? reach : Infinity;
}
