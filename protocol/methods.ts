// Every operation, defined once. IPC, the WebSocket and the control socket all carry this table.
import * as z from 'zod';
import { browserMethods } from './browser';
import { browserActionMethods } from './browser-actions';
import { browserPointingMethods } from './browser-pointing';
import { browserViewMethods } from './browser-view';

import { changesMethods } from './changes';
import { chatMethods } from './chat';
import { checkMethods } from './check-methods';
import { closedMethods, type RemovedWorktree } from './closed';
import { draftMethods } from './drafts';
import { editorMethods } from './editor';
import { herdrMethods } from './herdr';
import { historyMethods } from './history';
import { SIDEBAR_WIDTH } from './inbox';
import { integrationMethods } from './integrations';
import { landingMethods } from './landing';
import type { PaneListing, ParkingListing, WorkspaceListing } from './listings';
import {
  action,
  caller,
  callerAndAgent,
  id,
  name,
  path,
  returning,
  size,
  targeted,
  text,
  timeout_ms,
  undo_note,
} from './method-parts';
import { openclawMethods } from './openclaw';
import { portMethods } from './ports';
import { projectMethods } from './project-methods';
import { pullRequestMethods } from './pull-requests';
import { questionMethods } from './questions';
import { remoteMethods } from './remote';
import { sessionMoveMethods } from './session-move';
import { settingsSchema } from './settings';
import { type Bus, type BusEntry, type Explanation, type MonitorState, STATUSES } from './status';
import { taskMethods } from './tasks';
import { SCHEMES } from './terminal';
import { turnMethods } from './turns';
import { undoMethods } from './undo';
import type { InstalledAgent, View } from './view';
import { worktreeMethods } from './worktrees';

/** A workspace; without one, that of the caller's pane. */
const ownWorkspace = { workspace_id: id.optional(), caller };

/** The last moment that a `Date` can hold. */
const LATEST_DATE = 8.64e15;

/** What a new pane runs before its shell: a command, or an agent with its first prompt. `chat` names a chat's agent. */
const launch = {
  command: z.array(text).min(1).optional(),
  agent: id.optional(),
  chat: id.optional(),
  prompt: text.optional(),
};

const sidebarWidth = z.int().min(SIDEBAR_WIDTH.min).max(SIDEBAR_WIDTH.max);
const selection = z.object({
  workspace_id: id.nullable(),
  tab_ids: z.array(id),
  pane_ids: z.array(id),
  zoomed_pane_ids: z.array(id),
  sidebar: z.object({ width: sidebarWidth, collapsed: z.boolean() }),
});

export const methods = {
  'app.health': returning<{ version: string; pid: number; mode: 'desktop' | 'serve'; hook_port: number }>()({}),
  /** Brings the window forward, on the folder's workspace. Under `serve`, gives the address to open instead. */
  'app.open': returning<{ url: string | null }>()({ path: path.optional() }),
  'app.quit': action({ terminals: z.boolean().optional(), force: z.boolean().optional() }),

  /** Gives all that a window draws, and from then on sends the events that keep it up to date. */
  'window.attach': returning<View>()({}),
  /**
   * Restores the selection that this window had before a reload or a lost connection, and says how long ago the window
   * last gained focus. Call it before `window.attach`.
   */
  'window.restore': action({ selection, ms_since_focus: z.number().min(0).optional() }),
  /**
   * Reports whether this window has the user's focus. The first call gives the connection a selection of its own.
   * `covered` means that a page hides the panes, so the active pane does not count as being looked at.
   */
  'window.focus': action({ focused: z.boolean(), covered: z.boolean().optional(), hidden: z.boolean().optional() }),
  /** The colours that this window draws terminals with. The last window to say so decides what programs are told. */
  'window.scheme': action({ scheme: z.enum(SCHEMES) }),
  'sidebar.update': action({
    width: sidebarWidth.optional(),
    collapsed: z.boolean().optional(),
  }),
  /** Shows the next pane that asks for the user, most urgent first, and marks it as seen. Null when there is none. */
  'attention.next': returning<{ pane_id: string | null }>()({}),
  'notice.dismiss': action({ notice_id: id }),
  'settings.update': action(settingsSchema.partial().shape),
  /** Sends one push now, and fails with the reason if the server does not take it. */
  'push.test': action({}),

  /** Opens the system's folder dialog. Only the desktop app has one. */
  'folder.pick': returning<{ path: string | null }>()({}),
  /** Folders that complete what was typed; with nothing typed, recent projects. */
  'folder.suggest': returning<{ paths: string[] }>()({ typed: z.string().max(4096) }),
  /** `problem` says why git refuses to open the folder's repository. */
  'folder.inspect': returning<{ exists: boolean; repository: boolean; problem?: string }>()({ path }),
  'agent.kinds': returning<InstalledAgent[]>()({}),

  /** `path` may start with `~`. `worktree` names the branch of a new git worktree, and adds `notes` on it. */
  'workspace.create': returning<{ workspace_id: string; pane_id: string; notes?: string[] }>()({
    path,
    name: name.optional(),
    worktree: id.optional(),
    activate: z.boolean().optional(),
    ...launch,
  }),
  'workspace.list': returning<WorkspaceListing[]>()({}),
  /** An empty name gives back the automatic one, here and for tabs and panes. */
  'workspace.rename': action({ workspace_id: id, name }),
  /** Shows the workspace, as a click on its card does, and marks its active tab as seen. */
  'workspace.activate': action({ workspace_id: id }),
  'workspace.move': action({ workspace_id: id, index: z.int().min(0) }),
  /**
   * Folds the workspace's card into a row. Settling and snoozing are both refused while one of its panes is working or
   * needs the user.
   */
  'workspace.settle': returning<ParkingListing>()(ownWorkspace),
  /** `until` is in Unix milliseconds. */
  'workspace.snooze': returning<ParkingListing>()({ ...ownWorkspace, until: z.int().max(LATEST_DATE) }),
  'workspace.wake': returning<ParkingListing>()(ownWorkspace),
  'workspace.mute': action({ workspace_id: id, muted: z.boolean() }),
  /**
   * With `unread`, marks its active pane as not seen. Otherwise marks every result as seen, and dismisses every
   * `unknown`.
   */
  'workspace.mark': action({ workspace_id: id, unread: z.boolean() }),
  /**
   * Describes, in phrases, what closing the workspace puts at risk: `running` has the commands that would be ended, and
   * `unsaved` the work that exists only in its worktree. `digest` is a hash of that work.
   */
  'workspace.risks': returning<{ running: string[]; unsaved: string[]; digest: string }>()({ workspace_id: id }),
  /**
   * Closes a workspace. `remove_worktree` also sets its worktree aside, to be deleted later. If the worktree has
   * unsaved work, pass `discard`, or pass as `shown` the digest from `workspace.risks` that the user agreed to.
   * `notes` says if the project's teardown failed or was not run.
   */
  'workspace.close': returning<{ worktree: RemovedWorktree | null; notes?: string[] }>()({
    workspace_id: id,
    remove_worktree: z.boolean().optional(),
    discard: z.boolean().optional(),
    shown: id.optional(),
  }),

  /** Shows the tab, as a click on it does, and marks its panes as seen. */
  'tab.activate': action({ tab_id: id }),
  'tab.close': action({ tab_id: id }),
  'tab.rename': action({ tab_id: id, name }),
  'tab.move': action({ tab_id: id, index: z.int().min(0) }),
  'tab.zoom': action({ tab_id: id, zoomed: z.boolean() }),
  'tab.resize': action({ tab_id: id, split_id: id, ratio: z.number().min(0.02).max(0.98) }),

  /** A new tab, or a split of the caller's or the active pane, in that pane's current folder. */
  'pane.create': returning<{ pane_id: string }>()({
    workspace_id: id.optional(),
    ...callerAndAgent,
    split: z.enum(['right', 'down']).optional(),
    /** The new pane's approximate size, so that its first prompt is not drawn too wide. */
    size: z.object(size).optional(),
    name: name.optional(),
    activate: z.boolean().optional(),
    ...launch,
  }),
  'pane.list': returning<PaneListing[]>()({ workspace_id: id.optional() }),
  'pane.rename': action({ ...targeted, name }),
  /** The commands that closing the pane would end, background jobs included. */
  'pane.risks': returning<{ running: string[] }>()(targeted),
  'pane.close': returning<{ pane_id: string }>()(targeted),
  /** Shows the pane, as a click on it or on its row in the Needs-you strip does, and marks it as seen. */
  'pane.activate': action(targeted),
  /** Shows the pane and brings the window forward. It counts as seen only once a window has focus. */
  'pane.focus': returning<{ pane_id: string }>()(targeted),
  'pane.restart': action(targeted),
  /**
   * Resumes the agent session in the pane's `ResumeOffer`, or with `decline` withdraws that offer. Resuming is refused
   * if the offer lists `omitted` options, unless `force` is set.
   */
  'pane.resume': action({ ...targeted, decline: z.boolean().optional(), force: z.boolean().optional() }),
  /** Sends the prompt of the failed turn again. In a terminal it is refused whenever `pane.send` would be. */
  'pane.retry': action(targeted),
  /** Has Codemux prompt the agent once, when the usage limit that stopped its turn resets. `cancel` takes that back. */
  'pane.continue_at_reset': returning<BusEntry>()({ ...targeted, cancel: z.boolean().optional() }),
  'pane.dismiss_note': action(targeted),
  /**
   * Stores the first part of a text that is too long for one request line. This connection's next `pane.send` supplies
   * the rest.
   */
  'pane.stage': action({ text }),
  /** Sends text to a pane. With `wait`, returns once the turn that the text starts has ended or needs the user. */
  'pane.send': returning<BusEntry & { undo_note?: string }>()({
    ...targeted,
    ...callerAndAgent,
    text,
    shell: z.boolean().optional(),
    /** For text that quotes code or other people: the agent does not attach the file that an `@name` in it may name. */
    literal: z.boolean().optional(),
    undo_note,
    wait: z.boolean().optional(),
    timeout_ms,
  }),
  'pane.keys': returning<{ pane_id: string }>()({ ...targeted, ...callerAndAgent, keys: z.array(id).min(1).max(1000) }),
  'pane.text': returning<{ pane_id: string; text: string; truncated: boolean }>()({
    ...targeted,
    lines: z.int().min(1),
    compact: z.boolean().optional(),
  }),

  /** Puts a terminal on screen at this size: `terminal.snapshot` follows, then `terminal.output`. */
  'terminal.attach': action({ pane_id: id, ...size }),
  'terminal.detach': action({ pane_id: id }),
  'terminal.resize': action({ pane_id: id, ...size }),
  /** With `binary`, each character is one byte, as in old-style mouse reports. */
  'terminal.input': action({ pane_id: id, data: text, binary: z.boolean().optional() }),
  /** This many more characters of `terminal.output` have been parsed. Snapshots are not counted. */
  'terminal.ack': action({ pane_id: id, chars: z.int().min(1) }),

  'status.list': returning<Bus>()({}),
  'status.get': returning<BusEntry>()(targeted),
  'status.explain': returning<Explanation>()(targeted),
  'status.trace': returning<object[]>()(targeted),
  /** With `any`, waits for whichever agent gets there first. */
  'status.wait': returning<BusEntry>()({
    ...targeted,
    until: z.array(z.enum(STATUSES)).min(1).optional(),
    any: z.boolean().optional(),
    timeout_ms,
  }),
  /** Marks results as seen, and dismisses `unknown`. */
  'status.seen': returning<{ pane_ids: string[]; keys: string[] }>()({ ...targeted, all: z.boolean().optional() }),

  'monitor.start': returning<MonitorState>()({ ...targeted, reason: text.optional(), pid: z.int().min(1).optional() }),
  'monitor.get': returning<MonitorState>()(targeted),
  /**
   * Removes the flag that `monitor.start` set, and nothing else. With `pid`, only that process stops keeping the flag
   * set.
   */
  'monitor.clear': returning<MonitorState>()({ ...targeted, pid: z.int().min(1).optional() }),
  /** The Stop button: clears the Monitoring status, and ends the watched processes that it can identify. */
  'monitor.stop_all': returning<MonitorState>()(targeted),

  ...closedMethods,
  ...worktreeMethods,
  ...chatMethods,
  ...historyMethods,
  ...questionMethods,
  ...remoteMethods,
  ...openclawMethods,
  ...integrationMethods,
  ...changesMethods,
  ...turnMethods,
  ...undoMethods,
  ...sessionMoveMethods,
  ...landingMethods,
  ...editorMethods,
  ...draftMethods,
  ...projectMethods,
  ...checkMethods,
  ...portMethods,
  ...browserMethods,
  ...browserActionMethods,
  ...pullRequestMethods,
  ...taskMethods,
  ...browserViewMethods,
  ...browserPointingMethods,
  ...herdrMethods,
};

export type Method = keyof typeof methods;
export type Params<M extends Method> = z.infer<(typeof methods)[M]['params']>;
export type Result<M extends Method> = (typeof methods)[M]['result'];
