// Panes, tabs and workspaces as herdr describes them.
import type { AgentRecord, AgentStatus, PaneStatusRecord, TabRecord, WorkspaceRecord } from '../../../protocol/herdr';
import { paneIdsOf } from '../../../protocol/layout';
import { folderName, STATUS_LABELS } from '../../../protocol/names';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import { conditionOf, describe } from '../../status/describe';
import { activePaneId, type Layout, locate, type Workspace } from '../../workspaces/layout';

const MOST_URGENT_FIRST: AgentStatus[] = ['blocked', 'working', 'done', 'idle'];

/**
 * A pane's status in herdr's terms. herdr's `done` means only that a turn is over and unseen, so it also covers a
 * failed turn.
 */
export function agentStatusOf({ state }: Pane): AgentStatus {
  if (state.agent === null) return 'unknown';
  const onBus = describe(state).state;
  return onBus === 'error' ? 'done' : onBus;
}

export function statusRecordOf(pane: Pane): PaneStatusRecord {
  const { title, status: described } = pane.view();
  const { status, unseen, detail } = described;
  const { shown, result } = pane.state;
  const agentStatus = agentStatusOf(pane);
  return {
    pane_id: pane.id,
    workspace_id: pane.workspaceId,
    agent_status: agentStatus,
    agent: pane.state.agent ?? undefined,
    display_agent: pane.manifest?.label,
    title: title ?? undefined,
    state_labels: status === 'error' || status === 'monitoring' ? { [agentStatus]: STATUS_LABELS[status] } : undefined,
    state_change_seq: pane.revision.seq,
    status,
    since: shown.since,
    asking: conditionOf(pane.state)?.kind === 'needs_you' || undefined,
    unseen,
    last_turn: result ? { outcome: result.outcome, ended_at: result.at, text: result.text ?? undefined } : undefined,
    detail: detail ?? undefined,
    occupant: pane.revision.occupant?.id,
  };
}

export function recordOf(pane: Pane, layout: Layout): AgentRecord {
  const { agent, session } = pane.state;
  return {
    ...statusRecordOf(pane),
    terminal_id: pane.terminalId,
    tab_id: locate(layout, pane.id).tab.id,
    focused: activePaneId(layout) === pane.id,
    revision: pane.revision.seq,
    name: pane.name ?? undefined,
    label: pane.name ?? undefined,
    cwd: pane.cwd,
    agent_session: agent && session?.id ? { source: 'codemux', agent, kind: 'id', value: session.id } : undefined,
  };
}

function summaryOf(paneIds: string[], panes: Panes) {
  const statuses = paneIds.map((id) => panes.get(id)).flatMap((pane) => (pane.state.agent ? agentStatusOf(pane) : []));
  // If any agent is `unknown`, so is the summary, unless another is blocked.
  const candidates = statuses.includes('unknown') ? ['blocked' as const] : MOST_URGENT_FIRST;
  return {
    pane_count: paneIds.length,
    agent_status: candidates.find((status) => statuses.includes(status)) ?? ('unknown' as const),
  };
}

export const tabsOf = (workspace: Workspace, layout: Layout, panes: Panes): TabRecord[] =>
  workspace.tabs.map((tab, index) => ({
    tab_id: tab.id,
    workspace_id: workspace.id,
    number: index + 1,
    // The default label is not the tab's position, which would rename it whenever an earlier tab closed.
    label: tab.name ?? tab.id.replace(/^.*:t/, ''),
    focused: workspace.id === layout.active_workspace_id && tab.id === workspace.active_tab_id,
    ...summaryOf(paneIdsOf(tab.root), panes),
  }));

export const workspacesOf = (layout: Layout, panes: Panes): WorkspaceRecord[] =>
  layout.workspaces.map((workspace, index) => ({
    workspace_id: workspace.id,
    number: index + 1,
    label: workspace.name ?? folderName(workspace.path),
    focused: workspace.id === layout.active_workspace_id,
    tab_count: workspace.tabs.length,
    active_tab_id: workspace.active_tab_id ?? '',
    ...summaryOf(
      workspace.panes.map(({ id }) => id),
      panes,
    ),
  }));
