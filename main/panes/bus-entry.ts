// Describes a pane as an entry of the bus, the list of agents that scripts and other agents read.
import type { NamedEntry } from '../../protocol/bus';
import type { PaneEntry } from '../../protocol/status';
import { entryFrom } from '../status/entry';
import type { Pane } from './pane';

export function entryOf(pane: Pane): PaneEntry {
  const { name, title, cwd, usage } = pane.view();
  return {
    ...entryFrom(pane.state, pane.id),
    pane_id: pane.id,
    workspace_id: pane.workspaceId,
    title: name ?? title ?? undefined,
    cwd,
    pid: pane.agentProcess?.pid,
    usage,
  };
}

export const namedEntryOf = (pane: Pane): PaneEntry & NamedEntry => ({
  ...entryOf(pane),
  terminal_id: pane.terminalId,
  name: pane.name ?? undefined,
});
