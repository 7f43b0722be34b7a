// Going somewhere always tells the core, also when the window is there already: that is the look that clears a result.
import type { Direction } from '../../../protocol/layout';
import { closePage, reportFailure, showHint, useUi } from '../../ui/state';
import { act, onEvent } from '../machine/connection';
import { activePaneId } from '../machine/selectors';
import { useView } from '../machine/view';
import { activeSession, focusActivePane, sessionOf } from '../terminal/registry';
import type { Size } from '../terminal/stream';
import { chatsOnScreen } from './visible-panes';

const MIN_PANE: Size = { cols: 12, rows: 2 };

function uncover(): void {
  closePage();
  focusActivePane();
}

/** Leaves a page only once the core has moved, or the pane that was behind it would count as seen. */
const show = (moved: Promise<unknown>): Promise<void> => moved.then(uncover);

export const followReveals = (): void => onEvent('revealed', uncover);

export const showWorkspace = (workspace_id: string) => show(act('workspace.activate', { workspace_id }));
export const showTab = (tab_id: string) => show(act('tab.activate', { tab_id }));
export const showPane = (target: string) => show(act('pane.activate', { target }));

export async function showNext(): Promise<void> {
  const next = await act('attention.next', {});
  if (next) showHint(next.pane_id ? null : 'Nothing needs you right now.');
}

/** With a pane, it is that pane's result which is being reviewed. */
export async function showChanges(workspace_id: string, target?: string): Promise<void> {
  await (target ? act('pane.activate', { target }) : act('workspace.activate', { workspace_id }));
  useUi.setState({ page: 'changes' });
}

/** With `chat`, it holds a chat with that kind of agent. */
export function newTab(workspace_id: string, chat?: string): Promise<void> {
  const { cols, rows } = activeSession()?.terminal ?? {};
  const size = cols && rows ? { cols, rows } : undefined;
  return show(act('pane.create', { workspace_id, chat, size, activate: true }));
}

/** What a split leaves each half, less the new pane's padding or header. */
const halfOf = ({ cols, rows }: Size, split: Direction): Size =>
  split === 'right' ? { cols: Math.floor(cols / 2) - 3, rows } : { cols, rows: Math.floor(rows / 2) - 2 };

/** The core splits the active pane. */
export async function splitPane(target: string, split: Direction, chat?: string): Promise<void> {
  const whole = sessionOf(target)?.terminal ?? chatsOnScreen.get(target)?.size();
  const size = whole && halfOf(whole, split);
  if (size && (size.cols < MIN_PANE.cols || size.rows < MIN_PANE.rows)) {
    reportFailure('This pane is too small to split. Make it larger, or open a new tab.');
    return;
  }
  const view = useView.getState();
  const workspace_id = view.panes[target]?.workspace_id;
  if (target !== activePaneId(view)) await act('pane.activate', { target });
  await show(act('pane.create', { workspace_id, split, chat, size, activate: true }));
}
