import { replaceEqualDeep } from '@tanstack/react-query';
import { create } from 'zustand';
import { EngineClient } from '../../engine/client';
import type {
  Announcement,
  OpenOutcome,
  QueryName,
  QueryParams,
  QueryResult,
  Settings,
  SourceSpec,
  SourceStatus,
  SourceSummary,
} from '../../engine/types/core';

/** The id of the user's own cluster. A lesson opens another beside it. */
export const MAIN = 'main';

const MAX_QUICK_CRASHES = 3;
const CRASH_WINDOW_MS = 60_000;

export interface OpenSource {
  spec: SourceSpec;
  settings: Settings;
  summary: SourceSummary;
  /** Differs for each opening, so that no answer about one cluster is shown for another. */
  key: string;
  /** The tick of the latest change: to each kind, to `any` kind, to `all` at once, and to the outcome of `reads`. */
  changedAt: ReadonlyMap<string, number>;
}

interface SourcesState {
  open: Readonly<Record<string, OpenSource>>;
  /** The source that the views show. */
  shownId: string;
  /** Counts announcements. An answer asked for before a change's tick is out of date. */
  tick: number;
  opening?: { id: string; spec: SourceSpec; status?: SourceStatus };
  crash?: { reason: string; state: 'restarting' | 'restarted' | 'stopped' };
}

export const useSources = create<SourcesState>(() => ({ open: {}, shownId: MAIN, tick: 0 }));
const { getState, setState } = useSources;

export const engine = new EngineClient({ onAnnouncement, onCrash });

let crashTimes: number[] = [];

function update(id: string, changes: Partial<OpenSource>): void {
  const { open } = getState();
  if (open[id]) setState({ open: { ...open, [id]: { ...open[id], ...changes } } });
}

function nextTick(): number {
  setState(({ tick }) => ({ tick: tick + 1 }));
  return getState().tick;
}

function markChanged(id: string, kinds: string[] | 'all', summary: SourceSummary, reads = false): void {
  const changedAt = new Map(getState().open[id]?.changedAt);
  if (kinds.length > 0) {
    const tick = nextTick();
    for (const kind of ['any', kinds].flat()) changedAt.set(kind, tick);
  }
  if (reads) changedAt.set('reads', nextTick());
  // Whole views depend on parts of the summary that seldom change.
  update(id, { summary: replaceEqualDeep(getState().open[id]?.summary, summary), changedAt });
}

function onAnnouncement(announcement: Announcement): void {
  const { opening } = getState();
  if (announcement.type === 'changed')
    markChanged(announcement.id, announcement.kinds, announcement.summary, announcement.reads);
  else if (opening?.id === announcement.id)
    setState({ opening: { ...opening, status: announcement.status } });
}

function onCrash(reason: string): void {
  const now = Date.now();
  crashTimes = [...crashTimes.filter((time) => now - time < CRASH_WINDOW_MS), now];
  if (crashTimes.length > MAX_QUICK_CRASHES) setState({ crash: { reason, state: 'stopped' } });
  else void restartWorker(reason);
}

/** Opens every source again in a new worker. The views keep their last answers meanwhile. */
export async function restartWorker(reason: string): Promise<void> {
  const restarting = { reason, state: 'restarting' } as const;
  setState({ crash: restarting });
  const failures = await Promise.all(
    Object.entries(getState().open).map(async ([id, { spec, settings }]) => {
      const outcome = await engine.open(id, spec, settings);
      if ('summary' in outcome) markChanged(id, 'all', outcome.summary);
      return 'error' in outcome && outcome.code !== 'closed' ? outcome.error : undefined;
    }),
  );
  if (getState().crash !== restarting) return;
  const failure = failures.find(Boolean);
  setState({ crash: failure ? { reason: failure, state: 'stopped' } : { reason, state: 'restarted' } });
}

/** Opens a source and shows it. If that fails, whatever was shown stays. */
export async function openSource(spec: SourceSpec, settings: Settings = {}, id = MAIN): Promise<OpenOutcome> {
  setState({ opening: { id, spec } });
  const outcome = await engine.open(id, spec, settings);
  if ('summary' in outcome) {
    const source = { spec, settings, ...outcome, key: `${id}-${nextTick()}`, changedAt: new Map() };
    setState(({ open }) => ({ open: { ...open, [id]: source }, shownId: id, crash: undefined }));
  }
  if (getState().opening?.spec === spec) setState({ opening: undefined });
  return outcome;
}

/** Closes a source that was opened beside the user's own, and shows theirs again. */
export function closeSource(id: string): void {
  engine.tell((api) => api.close(id));
  setState(({ open: { [id]: _closed, ...open }, shownId }) => ({
    open,
    shownId: shownId === id ? MAIN : shownId,
  }));
}

/** Changes the settings of the source on screen, such as its scheduler configuration. */
export function configureSource(changes: Settings): void {
  const { open, shownId } = getState();
  update(shownId, { settings: { ...open[shownId]?.settings, ...changes } });
  engine.tell((api) => api.configure(shownId, changes));
}

/** Asks once, for an action. A view uses `useEngineQuery`. */
export async function askEngine<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name>,
): Promise<QueryResult<Name>> {
  return (await engine.answer(getState().shownId, name, params, { settle: true })).value;
}

/** Reads from the source on screen. `select` must give a stable value. */
export function useShownSource<Value>(select: (source: OpenSource) => Value): Value | undefined {
  return useSources(({ open, shownId }) => open[shownId] && select(open[shownId]));
}
