import { notifyManager, QueryCache, QueryClient } from '@tanstack/react-query';

/** How long an answer waits for the others that are on their way. */
const LONGEST_HOLD_MS = 30;

const due: (() => void)[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;
let heldSince: number | undefined;

// Answers come from the worker, not the network, and the engine says when one is out of date.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { networkMode: 'always', retry: false, staleTime: Infinity, gcTime: 60_000 } },
  queryCache: new QueryCache({
    onSuccess() {
      heldSince ??= performance.now();
      lookIn(0);
    },
  }),
});

function lookIn(milliseconds: number): void {
  clearTimeout(timer);
  timer = setTimeout(flushWhenDue, milliseconds);
}

function flushWhenDue(): void {
  const rest = heldSince === undefined ? 0 : heldSince + LONGEST_HOLD_MS - performance.now();
  if (rest > 0 && queryClient.isFetching({ predicate: ({ meta }) => !meta?.slow }) > 0) {
    lookIn(rest);
    return;
  }
  heldSince = undefined;
  for (const notify of due.splice(0)) notify();
}

// A view's answers are drawn together. By default each has a task, and so a layout and a frame, of its own.
notifyManager.setScheduler((notify) => {
  due.push(notify);
  lookIn(0);
});
