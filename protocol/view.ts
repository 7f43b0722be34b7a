// Everything a window draws. The core decides it all; the window holds a copy, kept current by events.

import type { LiveBrowsersByWorkspace } from './browser-live';
import type { ChecksByWorkspace } from './checks';
import type { ConflictsByWorkspace } from './conflicts';
import type { Parked, Tally } from './inbox';
import type { Tab } from './layout';
import type { PortsByWorkspace } from './ports';
import type { Run, Setup } from './project-commands';
import type { PullRequestsByWorkspace } from './pull-requests';
import type { Question } from './questions';
import type { Settings } from './settings';
import type { BusEntry, PaneStatus } from './status';
import type { WorkspaceTask } from './tasks';
import type { Usage } from './usage';

export type GitOperation = 'rebase' | 'merge' | 'cherry-pick' | 'revert' | 'bisect' | 'am';

export interface GitState {
  /** During a rebase or a bisect, the branch that it started on. Otherwise a short commit id when there is no branch. */
  branch: string;
  /** What git has stopped in the middle of. */
  operation: GitOperation | null;
  /** How many files are in conflict. */
  conflicts: number;
  /**
   * Nothing is uncommitted. The line counts cannot tell this, since a binary, empty or renamed file changes no line.
   */
  clean: boolean;
  /** Uncommitted lines. */
  added: number;
  removed: number;
  /** There were too many files to count them all, so the true numbers are higher. */
  partial: boolean;
  /** How many files may have changed, but are not counted because their git filter could not be run. */
  uncompared: number;
  /** Changes whenever the diff may have changed. */
  stamp: string;
  ahead: number;
  behind: number;
}

export interface WorkspaceView {
  id: string;
  /** What the user called it. Without one, a card shows its agent's title, or else the folder's name. */
  name: string | null;
  /** The repository's name, or the folder's. */
  project: string;
  /** The repository's main checkout, or the folder. It tells two projects of one name apart. */
  project_path: string;
  path: string;
  /** Codemux made this folder as a git worktree, and can remove it. */
  worktree: boolean;
  /** The task that it was made for, if any. */
  task: WorkspaceTask | null;
  /** The folder has vanished. */
  missing: boolean;
  git: GitState | null;
  /** Git has not answered for some seconds, so `git` may be out of date. */
  git_waiting: boolean;
  /** Why `git` is null although the folder is in a repository, with the remedy. */
  git_problem: string | null;
  /** Null if no set-up was due. */
  setup: Setup | null;
  /** Null until the project's run command is first started. */
  run: Run | null;
  parked: Parked | null;
  /** Its panes raise no alerts. */
  muted: boolean;
  /** Empty once the last pane has closed. */
  tabs: Tab[];
  active_tab_id: string | null;
}

export interface LayoutView {
  /** Newest first, until the user reorders them. */
  workspaces: WorkspaceView[];
  active_workspace_id: string | null;
  sidebar: { width: number; collapsed: boolean };
}

/** What the view of every kind of pane has. */
export interface CommonPaneView {
  id: string;
  workspace_id: string;
  terminal_id: string;
  name: string | null;
  /** What the agent calls its session, or else the prompt that began it. */
  title: string | null;
  cwd: string;
  /** A sentence for the user, such as that Stop may have left something running. */
  note: string | null;
  status: PaneStatus;
  usage?: Usage;
  /** The pane has a session that `pane.move_session` can move. */
  can_move_session?: true;
  /** A task's prompt that its agent does not have: it is `held` for the set-up, or `unused` since the agent ended. */
  first_prompt?: { phase: 'held' | 'unused'; detail: string };
}

/**
 * An agent session that a reboot cut off, and that `pane.resume` can continue. If `omitted` lists any options,
 * `pane.resume` needs `force`.
 */
export interface ResumeOffer {
  agent: string;
  command: string;
  omitted: string[];
}

export interface TerminalPaneView extends CommonPaneView {
  kind: 'terminal';
  /** The name of the foreground process, such as `bash` or `vim`. */
  process: string | null;
  /** Something other than a shell's prompt holds the terminal. */
  busy: boolean;
  /** Why no process runs here, in a sentence. `pane.restart` starts a shell. */
  ended: string | null;
  resume: ResumeOffer | null;
  /** The agent's last turn failed, and `pane.retry` prompts it again. */
  can_retry: boolean;
}

export interface ChatPaneView extends CommonPaneView {
  kind: 'chat';
  agent: string;
  /** The agent's name for people, such as Claude Code. */
  label: string;
}

export interface BrowserPaneView extends CommonPaneView {
  kind: 'browser';
}

export type PaneView = TerminalPaneView | ChatPaneView | BrowserPaneView;

/** Something to tell the user once, such as a changed configuration or a damaged file. */
export interface AppNotice {
  id: string;
  level: 'info' | 'error';
  text: string;
}

/** The agents in other terminals. */
export interface Elsewhere {
  /** The most urgent, in that order. */
  entries: BusEntry[];
  total: number;
}

export interface View {
  layout: LayoutView;
  panes: PaneView[];
  elsewhere: Elsewhere;
  tally: Tally;
  /** The pending questions, oldest first. */
  questions: Question[];
  /** How many notices in the inbox are not resolved. */
  open_notices: number;
  /** How many items `closed.list` has. */
  closed_count: number;
  ports: PortsByWorkspace;
  checks: ChecksByWorkspace;
  conflicts: ConflictsByWorkspace;
  pull_requests: PullRequestsByWorkspace;
  live_browsers: LiveBrowsersByWorkspace;
  notices: AppNotice[];
  settings: Settings;
  /** The machine that the terminals run on, which in a browser may be another. */
  host: { platform: string; user_home: string; settings_file: string; version: string };
}

export interface InstalledAgent {
  kind: string;
  label: string;
  /** The user's shell has its command, as a program, a function or an alias. */
  installed: boolean;
  /** It can be driven in a chat pane. */
  chat: boolean;
  /** It can be given a prompt as it starts in a terminal. */
  first_prompt: boolean;
  /** Models to suggest; any other name is passed on too. Null if the agent has no option for its model. */
  models: string[] | null;
  /** Empty if the agent has no option for its permission mode. */
  modes: PermissionMode[];
}

interface PermissionMode {
  id: string;
  label: string;
  /** In this mode, the agent does without asking some things that it would otherwise ask about. */
  skips_approvals: boolean;
  /** A chat has this mode too. */
  chat: boolean;
}
