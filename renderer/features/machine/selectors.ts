import { askingStatus } from '../../../protocol/inbox';
import { paneIdsOf, type Tab } from '../../../protocol/layout';
import { byPriority, type PaneStatus } from '../../../protocol/status';
import type { PaneView, WorkspaceView } from '../../../protocol/view';
import type { ViewState } from './view';

/** The fields of a status that the window draws. */
type ShownStatus = Pick<
  PaneStatus,
  'status' | 'since' | 'reason' | 'detail' | 'unseen' | 'unheard' | 'last_words' | 'limit'
>;

const NO_PANES: ShownStatus = {
  status: 'idle',
  since: 0,
  reason: 'No tabs are open.',
  detail: null,
  unseen: false,
  last_words: null,
};

export const activeWorkspace = ({ layout }: ViewState): WorkspaceView | undefined =>
  layout.workspaces.find(({ id }) => id === layout.active_workspace_id);

export function activeTab(view: ViewState): Tab | undefined {
  const workspace = activeWorkspace(view);
  return workspace?.tabs.find(({ id }) => id === workspace.active_tab_id);
}

export const activePaneId = (view: ViewState): string | undefined => activeTab(view)?.active_pane_id;

export const panesOf = (view: ViewState, tabs: Tab[]): PaneView[] =>
  tabs.flatMap(({ root }) => paneIdsOf(root)).flatMap((id) => view.panes[id] ?? []);

/** Sorts by status, then unseen results first, then the longest wait. Idle panes keep their order. */
export const byUrgency = (a: ShownStatus, b: ShownStatus): number =>
  byPriority(a.status, b.status) ||
  Number(b.unseen) - Number(a.unseen) ||
  (a.status === 'idle' ? 0 : a.since - b.since);

const byPaneUrgency = (a: PaneView, b: PaneView): number => byUrgency(a.status, b.status);

/**
 * The pane whose status a tab or a card shows: the pane with the highest status or, among equals, the one that has had
 * that status longest.
 */
const mostUrgent = (panes: PaneView[]): PaneView | undefined => panes.toSorted(byPaneUrgency)[0];

/** The most urgent pane that asks for the user. Another pane may have a higher status. */
export const firstAsking = (panes: PaneView[]): PaneView | undefined =>
  mostUrgent(panes.filter(({ status }) => askingStatus(status)));

/**
 * The combined status of several panes: the highest of their statuses, marked as unseen if any pane has an unseen
 * result.
 */
export function statusOf(panes: PaneView[]): ShownStatus {
  const shown = mostUrgent(panes)?.status ?? NO_PANES;
  const asking = firstAsking(panes)?.status;
  return asking && asking !== shown ? { ...shown, unseen: asking.unseen, last_words: asking.last_words } : shown;
}

/** The usage limit of the most urgent pane that has one. */
export const limitOf = (panes: PaneView[]): PaneStatus['limit'] =>
  mostUrgent(panes.filter(({ status }) => status.limit))?.status.limit;

/** Whether an agent runs in the pane, so that the user can send it a prompt. */
export const takesPrompts = (pane: PaneView): boolean => !!pane.status.agent && (pane.kind !== 'terminal' || pane.busy);

/** The panes that have an agent, or a status to show. */
export const agentPanes = (panes: PaneView[]): PaneView[] =>
  panes.filter(({ status }) => status.agent !== null || status.status !== 'idle');
