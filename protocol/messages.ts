// What travels over IPC, the WebSocket and the control socket.

import type { LiveBrowsersByWorkspace } from './browser-live';
import type { BrowserViewEvents } from './browser-view';
import type { LineComment } from './changes';
import type { ChatUpdate, Prompt } from './chat';
import type { ChecksByWorkspace } from './checks';
import type { ClosedChange } from './closed';
import type { ConflictsByWorkspace } from './conflicts';
import type { ErrorCode } from './errors';
import type { Alert, Tally } from './inbox';
import type { IntegrationsView } from './integrations';
import type { LinkState } from './link';
import type { OpenclawMode } from './openclaw';
import type { PortsByWorkspace } from './ports';
import type { PullRequestsByWorkspace } from './pull-requests';
import type { Question } from './questions';
import type { PhoneAgent, RemoteState } from './remote';
import type { Settings } from './settings';
import type { TerminalSnapshot } from './terminal';
import type { AppNotice, Elsewhere, LayoutView, PaneView } from './view';

export interface Events extends BrowserViewEvents {
  /**
   * The whole layout, after each change. A pane that is missing from it has closed. A new pane's `pane` event arrives
   * before the first layout that includes the pane.
   */
  layout: LayoutView;
  pane: PaneView;
  elsewhere: Elsewhere;
  tally: Tally;
  question: Question;
  'question.closed': { question_id: string };
  /** The inbox has changed. Call `inbox.list` for its new contents. */
  inbox: { open_notices: number };
  /** `closed.list` has changed. */
  closed: ClosedChange;
  ports: PortsByWorkspace;
  checks: ChecksByWorkspace;
  /** During a `check.run` with `wait`: more lines of the output. */
  'check.printed': { text: string };
  conflicts: ConflictsByWorkspace;
  pull_requests: PullRequestsByWorkspace;
  live_browsers: LiveBrowsersByWorkspace;
  /** A step of the workspace's landing has begun or ended. */
  landing: { workspace_id: string };
  alert: Alert;
  'alert.withdrawn': { id: string };
  /**
   * The user asked from outside the window to see the active pane, so the window must close any page that covers the
   * pane.
   */
  revealed: null;
  notices: AppNotice[];
  settings: Settings;
  integrations: IntegrationsView;
  remote: RemoteState;
  'phone.agents': PhoneAgent[];
  /**
   * Whether the user wants OpenClaw's approvals as questions. Sent only to a client that has called `openclaw.attend`.
   */
  openclaw: OpenclawMode;
  /**
   * The state of the connection to the other machine. Sent only to a window that `codemux connect` opened: once at the
   * start, and whenever that connection goes down or comes back.
   */
  link: LinkState;
  /** A native menu item was chosen. */
  command: { id: string };
  /** Changes to a chat's transcript and state. Sent only to a client that has called `chat.attach`. */
  chat: ChatUpdate;
  /** After `chat.attach`: another window has changed the draft. */
  'chat.draft': { pane_id: string; draft: Prompt };
  /** After `comments.list`: another window has changed a workspace's comments. */
  comments: { workspace_id: string; comments: LineComment[] };
  /** After `turns.list`: a workspace's turns have changed. Call it again for the new list. */
  turns: { workspace_id: string };
  /** After `undo.list` or `undo.note`: what they give for this workspace has changed. */
  undo: { workspace_id: string };
  /** After `draft.list`: another window has changed a draft. */
  draft: { key: string; text: string };
  /** During a `task.start` that asked for them: what it does now, such as `Checking out fix-login`. */
  'task.progress': { step: string };
  /** Replaces the whole terminal: reset it, take this size, and write `data`. It may come again at any time. */
  'terminal.snapshot': TerminalSnapshot & { pane_id: string };
  'terminal.output': { pane_id: string; data: string };
}

export type EventMessage = { [Name in keyof Events]: { event: Name; data: Events[Name] } }[keyof Events];

/** A request without an id gets no reply. */
export interface RpcRequest {
  id?: string | number;
  method: string;
  params: unknown;
}

type Reply =
  { id: string | number; result: unknown } | { id: string | number; error: { code: ErrorCode; message: string } };

export type ServerMessage = Reply | EventMessage;

export const IPC_CHANNEL = 'codemux';

/** `window.codemux` in the desktop app. A browser has none, and opens the WebSocket `./socket` instead. */
export interface Bridge {
  send(request: RpcRequest): void;
  listen(listener: (message: ServerMessage) => void): void;
  /** Where a dropped `File` is on disk. */
  pathOf(file: unknown): string;
}
