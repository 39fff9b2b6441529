import { notifyManager, type Query, QueryCache, QueryClient } from '@tanstack/react-query';

/** How long an answer waits for the others that are on their way. */
const LONGEST_HOLD_MS = 30;

const due: (() => void)[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;
let heldSince: number | undefined;
let holdsFirstAnswer = false;

// Answers come from the worker, not the network, and the engine says when one is out of date.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { networkMode: 'always', retry: false, staleTime: Infinity, gcTime: 60_000 } },
  queryCache: new QueryCache({
    onSuccess(_answer, { state }) {
      holdsFirstAnswer ||= state.dataUpdateCount === 1;
      heldSince ??= performance.now();
      lookIn(0);
    },
  }),
});

function lookIn(milliseconds: number): void {
  clearTimeout(timer);
  timer = setTimeout(flushWhenDue, milliseconds);
}

/** What the user has just asked for never waits for a mere refresh. */
const isWorthWaitingFor = ({ meta, state }: Query): boolean =>
  !meta?.slow && !(holdsFirstAnswer && state.dataUpdateCount > 0);

function flushWhenDue(): void {
  const rest = heldSince === undefined ? 0 : heldSince + LONGEST_HOLD_MS - performance.now();
  if (rest > 0 && queryClient.isFetching({ predicate: isWorthWaitingFor }) > 0) {
    lookIn(rest);
    return;
  }
  heldSince = undefined;
  holdsFirstAnswer = false;
  for (const notify of due.splice(0)) notify();
}

// A view's answers are drawn together. By default each has a task, and so a layout and a frame, of its own.
notifyManager.setScheduler((notify) => {
  due.push(notify);
  lookIn(0);
});
