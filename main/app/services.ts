import type { Manifests } from '../agents/manifests';
import type { Alerts } from '../features/attention/alerts';
import type { Attention } from '../features/attention/attention';
import type { Inbox } from '../features/attention/inbox';
import type { Parking } from '../features/attention/parking';
import type { Attribution } from '../features/attribution/attribution';
import type { HookRouter } from '../features/attribution/hook-router';
import type { LiveBus } from '../features/bus/live-bus';
import type { Presence } from '../features/push/presence';
import type { Ledger } from '../features/questions/ledger';
import type { Remote } from '../features/remote/remote';
import type { Git } from '../git/git';
import type { Launcher } from '../panes/launcher';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import type { Questions } from '../panes/questions/questions';
import type { Targeted } from '../panes/targets';
import type { HomePaths } from '../system/home';
import type { Notices } from '../system/notices';
import type { SettingsFile } from '../system/settings/settings-file';
import type { Terminals } from '../terminals/types';
import type { ClosedList } from '../workspaces/closed';
import type { FolderWatch } from '../workspaces/folder-watch';
import type { HeadStart } from '../workspaces/head-start';
import type { LayoutStore } from '../workspaces/layout-store';
import type { Workspaces } from '../workspaces/workspaces';

/** What the core needs of the program around it: the desktop app, or `codemux serve`. */
export interface Host {
  mode: 'desktop' | 'serve';
  /** Brings the window forward, or gives the address at which a browser finds one. */
  show(): Promise<string | null>;
  /** The system's dialog, opened in `startIn`. */
  pickFolder(startIn: string): Promise<string | null>;
  /** When the keyboard or the mouse was last used, and whether the screen is locked. Only the desktop app can tell. */
  lastInput?(): { at: number; locked: boolean };
  /** With `end`, the terminals end too. */
  quit(options: { end: boolean }): void;
}

/** The core's parts, as its handlers see them. */
export interface Services {
  host: Host;
  paths: HomePaths;
  notices: Notices;
  settings: SettingsFile;
  layout: LayoutStore;
  terminals: Terminals;
  launcher: Launcher;
  manifests: Manifests;
  /** The user's login environment, once the agents' hooks are in place. */
  environment: Promise<Record<string, string>>;
  /** The agents whose hooks start-up added or updated. */
  rehooked: Promise<string[]>;
  panes: Panes;
  attribution: Attribution;
  router: HookRouter;
  bus: LiveBus;
  git: Git;
  folders: FolderWatch;
  workspaces: Workspaces;
  closed: ClosedList;
  headStart: HeadStart;
  attention: Attention;
  presence: Presence;
  parking: Parking;
  inbox: Inbox;
  alerts: Alerts;
  questions: Questions;
  ledger: Ledger;
  remote: Remote;
  resolve(request: Targeted): Pane;
  hookPort(): number;
}
