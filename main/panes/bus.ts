// Panes as entries of the bus, which is what scripts and other agents see.
import { BUS_VERSION, type Bus, type BusEntry, byPriority, type PaneEntry } from '../../protocol/status';
import type { PaneState } from '../status/state';
import { silentAt } from '../status/time';
import { describe } from '../status/verdict';
import type { Pane } from './pane';

const seconds = (ms: number) => Math.floor(ms / 1000);

export const keyOf = (pane: Pane): string => pane.state.session?.id || pane.id;

/** All that a state alone tells. */
export function entryFrom(state: PaneState, keyWithoutSession: string): BusEntry {
  const { agent, state: busState, status, detail } = describe(state);
  const staleAt = silentAt(state);
  return {
    key: state.session?.id || keyWithoutSession,
    agent,
    state: busState,
    status,
    source: 'self',
    updated_at: seconds(Math.max(state.heardAt, state.shown.since)),
    detail: detail ?? undefined,
    transcript: state.session?.transcript ?? undefined,
    stale_after: staleAt === null ? undefined : seconds(staleAt),
  };
}

export function entryOf(pane: Pane): PaneEntry {
  const { name, title, cwd } = pane.view();
  return {
    ...entryFrom(pane.state, pane.id),
    pane_id: pane.id,
    workspace_id: pane.workspaceId,
    title: name ?? title ?? undefined,
    cwd,
    pid: pane.witness.process?.pid,
  };
}

/** Every agent, attention first. A plain shell is listed only while it has a status to show. */
export function busOf(panes: Pane[], elsewhere: BusEntry[]): Bus {
  const keys = new Set<string>();
  const inPanes = panes
    .map(entryOf)
    .filter(({ agent, status }) => agent !== null || status !== 'idle')
    .map((entry) => {
      // One session can be resumed in two panes, and keys must be unique.
      const key = keys.has(entry.key) ? entry.pane_id : entry.key;
      keys.add(key);
      return { ...entry, key };
    })
    .sort((a, b) => a.pane_id.localeCompare(b.pane_id, 'en', { numeric: true }));
  const sessions = [...inPanes, ...elsewhere.filter(({ key }) => !keys.has(key))].sort((a, b) =>
    byPriority(a.status, b.status),
  );
  return { version: BUS_VERSION, updated_at: seconds(Date.now()), sessions };
}
