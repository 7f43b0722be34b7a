// Goes to workspaces, tabs and panes, and opens new ones. The core is told even when the target is already active,
// because that marks its result as seen.
import type { Direction } from '../../../protocol/layout';
import { closePage, reportFailure, showHint, useUi } from '../../ui/state';
import type { Machine } from '../machine/machine';
import { activePaneId, activeWorkspace } from '../machine/selectors';
import type { Size } from './visible-panes';
import { activePane, focusActivePane, visiblePane } from './visible-panes';

const MIN_PANE: Size = { cols: 12, rows: 2 };

const isTooSmall = ({ cols, rows }: Size): boolean => cols < MIN_PANE.cols || rows < MIN_PANE.rows;

function returnToPane(): void {
  closePage();
  focusActivePane();
}

/** Closes the page only after the core has switched. Otherwise the pane behind the page would count as seen. */
export const show = (moved: Promise<unknown>): Promise<void> => moved.then(returnToPane);

/** A pane that the command line or a notification activates must not stay hidden behind a page. */
export function closePageOnActivation(machine: Machine): void {
  machine.on('revealed', returnToPane);
  machine.store.subscribe((view, before) => {
    const { page } = useUi.getState();
    // Clearing and Undo on the Worktrees page close and reopen workspaces, which may change the active one.
    const isOwnChange = page === 'worktrees' && view.layout.workspaces.length !== before.layout.workspaces.length;
    // The Compare page stays open from one attempt at its task to the next.
    if (page === 'compare' && activeWorkspace(view)?.task?.id === activeWorkspace(before)?.task?.id) return;
    if (page && !isOwnChange && activePaneId(view) !== activePaneId(before)) closePage();
  });
}

export const showWorkspace = (machine: Machine, workspace_id: string) =>
  show(machine.act('workspace.activate', { workspace_id }));
export const showTab = (machine: Machine, tab_id: string) => show(machine.act('tab.activate', { tab_id }));
export const showPane = (machine: Machine, target: string) => show(machine.act('pane.activate', { target }));

export async function showNext(machine: Machine): Promise<void> {
  const next = await machine.act('attention.next', {});
  if (next) showHint(next.pane_id ? null : 'Nothing needs you right now.');
}

/** `target` is the pane whose result is being reviewed, if there is one. A result opens on what is new. */
export async function showChanges(machine: Machine, workspace_id: string, target?: string): Promise<void> {
  const isDone = Object.values(machine.view.panes).some(
    (pane) => pane.workspace_id === workspace_id && pane.status.status === 'review',
  );
  await (target ? machine.act('pane.activate', { target }) : machine.act('workspace.activate', { workspace_id }));
  useUi.setState({ page: 'changes', changes: isDone ? { scope: 'unseen' } : {} });
}

export async function showTurn(machine: Machine, workspace_id: string, turn: number): Promise<void> {
  await machine.act('workspace.activate', { workspace_id });
  useUi.setState({ page: 'changes', changes: { scope: 'turn', turn } });
}

/** `chat` names a kind of agent. With it, the tab holds a chat in place of a terminal. */
export function newTab(machine: Machine, workspace_id: string, chat?: string): Promise<void> {
  const current = activePane()?.size();
  const size = current && !isTooSmall(current) ? current : undefined;
  return show(machine.act('pane.create', { workspace_id, chat, size, activate: true }));
}

/** The size of each half after a split, less the new pane's padding or header. */
const halfOf = ({ cols, rows }: Size, split: Direction): Size =>
  split === 'right' ? { cols: Math.floor(cols / 2) - 3, rows } : { cols, rows: Math.floor(rows / 2) - 2 };

/** Activates `target` first, because the core splits the active pane. */
export async function splitPane(machine: Machine, target: string, split: Direction, chat?: string): Promise<void> {
  const whole = visiblePane(machine, target)?.size();
  const size = whole && halfOf(whole, split);
  if (size && isTooSmall(size)) {
    reportFailure('This pane is too small to split. Make it larger, or open a new tab.');
    return;
  }
  const view = machine.view;
  const workspace_id = view.panes[target]?.workspace_id;
  if (target !== activePaneId(view)) await machine.act('pane.activate', { target });
  await show(machine.act('pane.create', { workspace_id, split, chat, size, activate: true }));
}
