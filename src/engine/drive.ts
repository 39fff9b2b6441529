import type { Progress, Run } from './query';

const SLICE_MS = 10;
const PROGRESS_EVERY_MS = 100;

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** Lets messages and network data in. Unlike a timer's, this wait is not stretched to 4 ms or throttled. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}

/** Runs a generator to its end in short slices, so that other queries and live changes get their turn. */
export async function drive<Result>(run: Run<Result>, { signal, onProgress }: RunOptions): Promise<Result> {
  let progress: Progress | undefined;
  // A quick run reports nothing: to draw its progress would only hold up its answer.
  let reportedAt = performance.now();
  for (;;) {
    signal?.throwIfAborted();
    const sliceEnd = performance.now() + SLICE_MS;
    do {
      const step = run.next();
      if (step.done) return step.value;
      progress = step.value ?? progress;
    } while (performance.now() < sliceEnd);

    if (progress && sliceEnd - reportedAt >= PROGRESS_EVERY_MS) {
      reportedAt = sliceEnd;
      onProgress?.(progress);
    }
    await nextTask();
  }
}
