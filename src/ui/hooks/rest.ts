/** A quicker answer is paced by the engine's announcements alone. */
const LONG_RUN_MS = 1000;
const MAX_REST_MS = 10_000;

/** How long a query has yet to rest after its last run, so that a busy cluster cannot keep the worker at it. */
export const restLeft = (ranMs: number, endedMsAgo: number): number =>
  Math.max(0, Math.min(ranMs - LONG_RUN_MS, MAX_REST_MS) - Math.max(0, endedMsAgo));
