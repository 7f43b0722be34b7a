// What things are called, in the window and in notifications alike.

import { expectedInWords } from './expected';
import type { Asking, QuestionOrigin } from './questions';
import type { PaneStatus, Status } from './status';
import { asTitle, oneLine } from './text';
import type { PaneView, WorkspaceView } from './view';

export const STATUS_LABELS: Record<Status, string> = {
  permission: 'Needs you',
  error: 'Failed',
  unknown: 'No word',
  working: 'Working',
  monitoring: 'Monitoring',
  review: 'Done · review',
  idle: 'Idle',
};

export const statusLabel = ({ status, unheard }: Pick<PaneStatus, 'status' | 'unheard'>): string =>
  unheard ? 'Not heard' : STATUS_LABELS[status];

export const folderName = (path: string): string => asTitle(path.split(/[\\/]/).findLast(Boolean) ?? path);

/**
 * An unnamed workspace takes the title of its first titled pane, not of its most urgent, so that a change of status
 * never renames a card.
 */
export const workspaceTitle = (workspace: Pick<WorkspaceView, 'name' | 'path'>, panes: PaneView[]): string =>
  workspace.name ?? panes.find(({ title }) => title)?.title ?? folderName(workspace.path);

export function paneName(pane: PaneView): string {
  if (pane.kind === 'browser') return pane.name ?? 'Browser';
  return pane.name ?? pane.status.agent ?? (pane.kind === 'chat' ? pane.agent : pane.process) ?? 'Terminal';
}

/** For a row, an alert or a push that is about one pane. */
export const paneTitle = (workspace: Pick<WorkspaceView, 'name' | 'path'>, pane: PaneView): string =>
  pane.name ?? workspaceTitle(workspace, [pane]);

/** `claude`, or `claude, subagent Explore`. */
export const askerName = ({ agent, subagent }: QuestionOrigin): string =>
  [agent, subagent && `subagent ${subagent}`].flatMap((part) => (part ? asTitle(part) : [])).join(', ');

/** `claude in shop on main`, for a notification, which has no room for a whole path. */
export const originInShort = (origin: QuestionOrigin): string =>
  [askerName(origin), origin.cwd && `in ${folderName(origin.cwd)}`, origin.branch && `on ${origin.branch}`]
    .filter(Boolean)
    .join(' ');

/** What is shown with a question beside its text and its body. */
export const notesOf = ({ reason, runs_in, expects }: Pick<Asking, 'reason' | 'runs_in' | 'expects'>) =>
  [
    ['Runs in', runs_in],
    ['Why', reason],
    ['Expects', expects && expectedInWords(expects)],
  ].filter((note): note is [label: string, text: string] => !!note[1]);

/** Whether a permission request's summary only repeats the command in its body. */
export const repeatsCommand = ({ text, body }: Asking): boolean =>
  body?.format === 'command' &&
  oneLine(`Run: ${body.text}`, Infinity).startsWith(oneLine(text, Infinity).replace(/…$/, ''));
