// What the plugin's modules share. Only the type checker reads this file, so it is not installed.
import type { AgentRecord } from '../../../protocol/herdr';
import type { PaneEntry, Status } from '../../../protocol/status';

export type { Question } from '../../../protocol/questions';

export type Pane = PaneEntry;

export type Agent = AgentRecord & { occupant: string };

/** Where messages go. The web chat has no address, so there `to` is its session. */
export interface Chat {
  channel: string;
  to: string;
  accountId?: string;
  threadId?: string;
}

/** A question or a silence, which lasts. */
export interface Condition {
  status: Status;
  /** Tells it from the next, also across a restart of Codemux. Null for a silence that is Codemux's own. */
  change: number | null;
}

export interface Watch {
  chat: Chat;
  paneId: string;
  agent: string;
  occupant: string;
  prompt: string | null;
  /** When the turn ended that came before the watch, and so is no news. */
  earlierTurn: number | null;
  /** What the chat knows already. */
  told: Condition | null;
  expiresAt: number;
}

export interface News {
  /** Follows the pane's name, such as `finished`. */
  verb: string;
  detail?: string;
  /** Without one, the news ends the watch. */
  condition?: Condition;
  /** The pane does not show the watched agent. */
  withoutTail?: true;
}

export interface Message {
  chat: Chat;
  text: string;
  expiresAt: number;
}

export interface Settings {
  socketPath: string;
  requestTimeoutSeconds: number;
  watchMinutes: number;
  deliveryTimeoutSeconds: number;
  readLines: number;
}

// OpenClaw's side, as far as the plugin uses it.

export interface Logger {
  warn(message: string): void;
}

export interface Route {
  channel?: string;
  to?: string;
  accountId?: string;
  threadId?: string | number;
  sessionKey?: string;
}

export interface CommandContext extends Route {
  args?: string;
  commandBody: string;
  isAuthorizedSender: boolean;
  messageThreadId?: string | number;
}

export interface ToolContext {
  senderIsOwner?: boolean;
  sessionKey?: string;
  messageChannel?: string;
  deliveryContext?: Route;
}

export interface Api {
  config: object;
  pluginConfig?: Partial<Settings>;
  logger: Logger;
  runtime: {
    channel: {
      outbound: { loadAdapter(channel: string): Promise<{ sendText?(message: object): Promise<unknown> } | undefined> };
    };
  };
  registerCommand(command: {
    name: string;
    description: string;
    acceptsArgs: boolean;
    requireAuth: boolean;
    handler(context: CommandContext): Promise<{ text: string }>;
  }): void;
  registerTool(make: (context: ToolContext) => object | null, options: { name: string }): void;
  registerService(service: { id: string; start(context: { stateDir: string }): void; stop(): Promise<void> }): void;
}
