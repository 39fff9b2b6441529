import { notifyManager, QueryClient } from '@tanstack/react-query';

// Answers come from the worker, not the network, and the engine says when one is out of date.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { networkMode: 'always', retry: false, staleTime: Infinity, gcTime: 60_000 } },
});

const due: (() => void)[] = [];

// Answers that arrive together are drawn together. By default each has a task, and so a layout, of its own.
notifyManager.setScheduler((notify) => {
  if (due.push(notify) > 1) return;
  setTimeout(() => {
    for (const each of due.splice(0)) each();
  });
});
