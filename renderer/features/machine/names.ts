// The names and labels that the window shows for paths, times, panes and tabs.
import type { Parked } from '../../../protocol/inbox';
import type { Tab } from '../../../protocol/layout';
import { paneName } from '../../../protocol/names';
import { asDetail } from '../../../protocol/text';
import type { PaneView, WorkspaceView } from '../../../protocol/view';

export { folderName, paneName, paneTitle, workspaceTitle } from '../../../protocol/names';

export function tildePath(path: string, home: string): string {
  const rest = path.slice(home.length);
  return path.startsWith(home) && /^([\\/]|$)/.test(rest) ? `~${rest}` : path;
}

/** A path for display only: control characters and the like are removed, so it may not name the real folder. */
export const shownPath = (path: string, home: string): string => asDetail(tildePath(path, home));

const WEEK_MS = 7 * 86_400_000;

/** `18:00` for today, `Mon 9:00` within a week, and else the date. */
export function shownTime(at: number): string {
  const time = new Date(at);
  if (Math.abs(at - Date.now()) > WEEK_MS) return time.toLocaleDateString([], { month: 'short', day: 'numeric' });
  const weekday = time.toDateString() === new Date().toDateString() ? undefined : 'short';
  return time.toLocaleString([], { weekday, hour: 'numeric', minute: '2-digit' });
}

export const parkingLabel = ({ until }: Parked): string =>
  until === null ? 'Settled' : `Snoozed until ${shownTime(until)}`;

/** The text that follows a workspace's title in a list. */
export const workspaceSubtitle = ({ project, git, parked }: WorkspaceView): string =>
  [project, git?.branch, parked && parkingLabel(parked)].filter(Boolean).join(' · ');

export const agentNames = (panes: PaneView[]): string =>
  [...new Set(panes.flatMap(({ status }) => status.agent ?? []))].join(' ');

export function tabName(tab: Tab, panes: PaneView[]): string {
  const active = panes.find(({ id }) => id === tab.active_pane_id);
  return tab.name ?? (active ? paneName(active) : 'Terminal');
}

/** A task's workspace is first named after the start of its prompt, which does not tell its attempts apart. */
export const isRenamed = ({ name, task }: WorkspaceView): boolean =>
  !!name && !task?.prompt.startsWith(name.replace(/…$/, ''));

/** What tells an attempt from the others at its task. */
export const attemptName = (workspace: WorkspaceView): string =>
  (isRenamed(workspace) && workspace.name) ||
  [workspace.task?.agent, workspace.task?.model].filter(Boolean).join(' · ');
