// Panes as entries of the bus, which is what scripts and other agents see.
import { BUS_VERSION, type Bus, type BusEntry, byPriority } from '../../protocol/status';
import { silentAt } from '../status/time';
import type { Pane } from './pane';

const seconds = (ms: number) => Math.floor(ms / 1000);

export const keyOf = (pane: Pane): string => pane.state.session?.id || pane.id;

export function entryOf(pane: Pane): BusEntry {
  const { status, name, title, cwd } = pane.view();
  const { state } = pane;
  const staleAt = silentAt(state);
  return {
    key: keyOf(pane),
    agent: status.agent,
    state: status.state,
    status: status.status,
    source: 'self',
    updated_at: seconds(Math.max(state.heardAt, state.shown.since)),
    pane_id: pane.id,
    workspace_id: pane.workspaceId,
    title: name ?? title ?? undefined,
    detail: status.detail ?? undefined,
    cwd,
    transcript: state.session?.transcript ?? undefined,
    pid: pane.witness.process?.pid,
    stale_after: staleAt === null ? undefined : seconds(staleAt),
  };
}

/** Every agent, attention first. A plain shell is listed only while it has a status to show. */
export function busOf(panes: Pane[]): Bus {
  const keys = new Set<string>();
  const sessions = panes
    .map(entryOf)
    .filter(({ agent, status }) => agent !== null || status !== 'idle')
    .map((entry) => {
      // One session can be resumed in two panes, and keys must be unique.
      const key = keys.has(entry.key) ? entry.pane_id : entry.key;
      keys.add(key);
      return { ...entry, key };
    })
    .sort((a, b) => byPriority(a.status, b.status) || a.pane_id.localeCompare(b.pane_id, 'en', { numeric: true }));
  return { version: BUS_VERSION, updated_at: seconds(Date.now()), sessions };
}
