// What travels over IPC, the WebSocket and the control socket.

import type { LineComment } from './changes';
import type { ChatUpdate, Prompt } from './chat';
import type { ClosedChange } from './closed';
import type { ErrorCode } from './errors';
import type { Alert, Tally } from './inbox';
import type { IntegrationsView } from './integrations';
import type { LinkState } from './link';
import type { OpenclawMode } from './openclaw';
import type { Question } from './questions';
import type { PhoneAgent, RemoteState } from './remote';
import type { Settings } from './settings';
import type { TerminalSnapshot } from './terminal';
import type { AppNotice, Elsewhere, LayoutView, PaneView } from './view';

export interface Events {
  /** A pane that is no longer in the layout has closed. A new pane's `pane` event comes first. */
  layout: LayoutView;
  pane: PaneView;
  elsewhere: Elsewhere;
  tally: Tally;
  question: Question;
  'question.closed': { question_id: string };
  /** Something in the inbox has changed, and `inbox.list` gives it. */
  inbox: { open_notices: number };
  /** `closed.list` has changed. */
  closed: ClosedChange;
  alert: Alert;
  'alert.withdrawn': { id: string };
  /** The user asked for the active pane from outside the window, so no page may cover it. */
  revealed: null;
  notices: AppNotice[];
  settings: Settings;
  integrations: IntegrationsView;
  remote: RemoteState;
  'phone.agents': PhoneAgent[];
  /** Only after `openclaw.attend`. */
  openclaw: OpenclawMode;
  /** Only in a window that `codemux connect` opened: at first, and when its link goes down or comes back. */
  link: LinkState;
  /** A native menu item was chosen. */
  command: { id: string };
  /** After `chat.attach`. */
  chat: ChatUpdate;
  /** After `chat.attach`: another window has changed the draft. */
  'chat.draft': { pane_id: string; draft: Prompt };
  /** After `comments.list`: another window has changed a workspace's comments. */
  comments: { workspace_id: string; comments: LineComment[] };
  /** After `draft.list`: another window has changed a draft. */
  draft: { key: string; text: string };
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
