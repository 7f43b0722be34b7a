// What only this window knows: which page, dialog or field is open, and which of its calls failed.
import { create } from 'zustand';
import type { Scope } from '../../protocol/changes';
import type { Landing, LandingAction } from '../../protocol/landing';
import type { Direction } from '../../protocol/layout';
import type { Question } from '../../protocol/questions';
import type { UndoResult } from '../../protocol/undo';

const HINT_MS = 5000;

export interface CloseConfirmation {
  type: 'close';
  what: 'pane' | 'tab' | 'workspace';
  name: string;
  running: string[];
  /** Set when the workspace's folder is a worktree that could be removed too. */
  worktree?: { path: string; unsaved: string[] };
  /** True when the user asked to remove the worktree, but its unsaved work had changed since it was shown. */
  worktreeChanged?: boolean;
  /** Set for a task that is merged. The branch is deleted with the worktree. */
  mergedBranch?: string;
  close(removeWorktree: boolean): void;
}

export interface UndoReport {
  type: 'undo';
  workspace_id: string;
  isRedo: boolean;
  result: UndoResult;
}

export interface MoveConfirmation {
  type: 'move';
  pane_id: string;
  to: 'chat' | 'terminal';
  losses: string[];
}

type Dialog =
  | { type: 'new-task' | 'palette' | 'projects' | 'keys' }
  | { type: 'snooze' | 'keep'; workspace_id: string }
  | { type: 'chat'; workspace_id: string; split?: Direction }
  | { type: 'commands'; workspace_id: string; thenRun?: boolean }
  | { type: 'check' | 'conflicts'; workspace_id: string }
  | { type: 'question'; question: Question }
  | UndoReport
  | MoveConfirmation
  | { type: 'landing'; landing: Landing; action?: LandingAction }
  | CloseConfirmation;

/** A view of the Changes page. Without a scope, the core chooses one. */
export interface ChosenChanges {
  scope?: Scope;
  turn?: number;
}

export interface UiState {
  /** What is shown in place of the active workspace. */
  page:
    | 'settings'
    | 'integrations'
    | 'changes'
    | 'compare'
    | 'overview'
    | 'inbox'
    | 'closed'
    | 'history'
    | 'worktrees'
    | 'phone'
    | null;
  changes: ChosenChanges;
  /** The open dialog, with the machine that it is about. */
  dialog: (Dialog & { machineId: string }) | null;
  /** The workspace, tab or pane whose name is being edited, as `Machine.scoped` names it. */
  renaming: string | null;
  /** The pane whose find bar is open, as `Machine.scoped` names it. */
  finding: string | null;
  /** The `project_path` of the one project whose workspaces the sidebar lists. */
  project: string | null;
  failures: string[];
  /** Explains why a shortcut did nothing. It disappears after a few seconds. */
  hint: string | null;
}

export const useUi = create<UiState>(() => ({
  page: null,
  changes: {},
  dialog: null,
  renaming: null,
  finding: null,
  project: null,
  failures: [],
  hint: null,
}));

/** True while a dialog or a rename field is open, which a pane must not take the focus from. */
export const blocksPaneFocus = (ui: UiState): boolean => ui.dialog !== null || ui.renaming !== null;

export const closePage = (): void => useUi.setState({ page: null });

export const chooseChanges = (changes: ChosenChanges): void => useUi.setState({ changes });

export function togglePage(wanted: UiState['page']): void {
  useUi.setState(({ page }) => ({ page: page === wanted ? null : wanted }));
}

export const openDialog = (machine: { id: string }, dialog: Dialog): void =>
  useUi.setState({ dialog: { ...dialog, machineId: machine.id } });

export const closeDialog = (): void => useUi.setState({ dialog: null });

export const startRenaming = (scopedId: string): void => useUi.setState({ renaming: scopedId });

let hintTimer: number | undefined;

export function showHint(hint: string | null): void {
  clearTimeout(hintTimer);
  useUi.setState({ hint });
  if (hint) hintTimer = window.setTimeout(() => showHint(null), HINT_MS);
}

export function dismissFailure(text: string): void {
  useUi.setState(({ failures }) => ({ failures: failures.filter((other) => other !== text) }));
}

export function reportFailure(text: string): void {
  useUi.setState(({ failures }) => ({ failures: [...new Set([text, ...failures])] }));
}
