import { ALLOW, DENY } from '../../../protocol/choices';
import type { CommandId } from '../../../protocol/commands';
import type { Tab } from '../../../protocol/layout';
import type { PaneView, WorkspaceView } from '../../../protocol/view';
import { closePage, openDialog, startRenaming, togglePage, useUi } from '../../ui/state';
import { reopen } from '../closed/reopening';
import { act } from '../machine/connection';
import { activeTab, activeWorkspace } from '../machine/selectors';
import { useView } from '../machine/view';
import { openFind } from '../navigation/FindField';
import { newTab, showChanges, showNext, showPane, showTab, showWorkspace, splitPane } from '../navigation/navigation';
import { neighbourOf, type Side } from '../panes/neighbours';
import { answerByKey, goToQuestion } from '../questions/actions';
import { FONT_SIZE } from '../settings/ranges';
import { move, rename, snooze, toggleMuted, toggleParked, toggleUnread } from '../sidebar/actions';
import { focusedWorkspace, focusSidebar } from '../sidebar/focus';
import { listedCards } from '../sidebar/listing';
import { closePane, closeTab, closeWorkspace } from '../workspaces/closing';
import { copySelection, pasteClipboard, selectAll } from './editing';

const view = useView.getState;

/** The workspace whose card has the keyboard, or else the active one. */
const onWorkspace = (run: (workspace: WorkspaceView) => void) => () => {
  const workspace = focusedWorkspace() ?? activeWorkspace(view());
  if (workspace) run(workspace);
};

/** Does nothing while a page hides the tab. */
const onTab = (run: (tab: Tab, siblings: Tab[]) => void) => () => {
  const tab = activeTab(view());
  if (tab && !useUi.getState().page) run(tab, activeWorkspace(view())?.tabs ?? []);
};

const onPane = (run: (pane: PaneView) => void) =>
  onTab((tab) => {
    const pane = view().panes[tab.active_pane_id];
    if (pane) run(pane);
  });

/** Goes to the item `step` places from the current one, round the end. */
function cycle(items: { id: string }[], currentId: string | undefined, step: number, go: (id: string) => void): void {
  const index = items.findIndex(({ id }) => id === currentId);
  const next = items.at(index === -1 ? Math.min(step, 0) : (index + step) % items.length);
  if (next) go(next.id);
}

const cycleWorkspaces = (step: number) => onWorkspace(({ id }) => cycle(listedCards(), id, step, showWorkspace));

const cycleTabs = (step: number) => onTab(({ id }, tabs) => cycle(tabs, id, step, showTab));

const moveTab = (step: number) =>
  onTab((tab, tabs) => {
    const index = tabs.indexOf(tab) + step;
    if (tabs[index]) act('tab.move', { tab_id: tab.id, index });
  });

const moveFocus = (side: Side) =>
  onTab((tab) => {
    const neighbour = neighbourOf(tab.root, tab.active_pane_id, side);
    if (neighbour) showPane(neighbour);
  });

function toggleChanges({ id }: WorkspaceView): void {
  if (useUi.getState().page === 'changes' && id === view().layout.active_workspace_id) closePage();
  else showChanges(id);
}

function setFontSize(size: number): void {
  act('settings.update', { font_size: Math.min(FONT_SIZE.max, Math.max(FONT_SIZE.min, size)) });
}

export const HANDLERS: Record<CommandId, () => void> = {
  'workspace.new': () => openDialog({ type: 'new-workspace' }),
  'workspace.rename': onWorkspace(rename),
  'workspace.settle': onWorkspace(toggleParked),
  'workspace.snooze': onWorkspace(snooze),
  'workspace.mark': onWorkspace(toggleUnread),
  'workspace.mute': onWorkspace(toggleMuted),
  'workspace.move_up': onWorkspace((workspace) => move(workspace, -1)),
  'workspace.move_down': onWorkspace((workspace) => move(workspace, 1)),
  'workspace.close': onWorkspace(closeWorkspace),
  'workspace.next': cycleWorkspaces(1),
  'workspace.previous': cycleWorkspaces(-1),

  'tab.new': onWorkspace(({ id }) => newTab(id)),
  'chat.new': onWorkspace(({ id }) => openDialog({ type: 'chat', workspace_id: id })),
  'tab.rename': onTab(({ id }) => startRenaming(id)),
  'tab.close': onTab(closeTab),
  'tab.next': cycleTabs(1),
  'tab.previous': cycleTabs(-1),
  'tab.move_left': moveTab(-1),
  'tab.move_right': moveTab(1),

  'pane.split_right': onPane(({ id }) => splitPane(id, 'right')),
  'pane.split_down': onPane(({ id }) => splitPane(id, 'down')),
  'chat.split_right': onPane(({ workspace_id }) => openDialog({ type: 'chat', workspace_id, split: 'right' })),
  'chat.split_down': onPane(({ workspace_id }) => openDialog({ type: 'chat', workspace_id, split: 'down' })),
  'pane.zoom': onTab(
    ({ id, zoomed, root }) => root.type === 'split' && act('tab.zoom', { tab_id: id, zoomed: !zoomed }),
  ),
  'pane.rename': onPane(({ id }) => startRenaming(id)),
  'pane.resume': onPane(({ id, resume }) => resume && act('pane.resume', { target: id })),
  'pane.close': onPane(closePane),
  'pane.focus_left': moveFocus('left'),
  'pane.focus_right': moveFocus('right'),
  'pane.focus_up': moveFocus('up'),
  'pane.focus_down': moveFocus('down'),
  'monitor.stop': onPane(({ id, status }) => status.monitoring && act('monitor.stop_all', { target: id })),

  'edit.copy': copySelection,
  'edit.paste': pasteClipboard,
  'edit.select_all': selectAll,
  'edit.find': onPane(({ id }) => openFind(id)),

  'font.larger': () => setFontSize(view().settings.font_size + 1),
  'font.smaller': () => setFontSize(view().settings.font_size - 1),
  'font.reset': () => setFontSize(FONT_SIZE.initial),

  'attention.next': showNext,
  'question.next': goToQuestion,
  'question.allow': () => answerByKey(ALLOW.id),
  'question.deny': () => answerByKey(DENY.id),
  'sidebar.focus': focusSidebar,
  'sidebar.toggle': () => act('sidebar.update', { collapsed: !view().layout.sidebar.collapsed }),
  'sidebar.filter': () => openDialog({ type: 'projects' }),
  'palette.open': () => openDialog({ type: 'palette' }),
  'keys.open': () => openDialog({ type: 'keys' }),
  'overview.open': () => togglePage('overview'),
  'inbox.open': () => togglePage('inbox'),
  'closed.open': () => togglePage('closed'),
  'closed.reopen': () => reopen(),
  'settings.open': () => togglePage('settings'),
  'integrations.open': () => togglePage('integrations'),
  'phone.open': () => togglePage('phone'),
  'changes.open': onWorkspace(toggleChanges),
};
