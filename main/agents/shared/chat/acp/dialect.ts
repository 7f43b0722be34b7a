// A dialect is how one agent extends ACP, or departs from it. Every member is optional.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { ClientApp, PermissionOption, RequestPermissionResponse, SessionUpdate } from '@agentclientprotocol/sdk';
import type { SlashCommand, ToolCall } from '../../../../../protocol/chat';
import type { Answer, Asking } from '../../../../../protocol/questions';
import type { UsageReport } from '../../usage';
import type { DriverContext } from '../driver';
import type { Call } from './calls';
import type { Requests } from './requests';

export interface CallDisplay {
  /** The call gets no card. */
  hidden?: boolean;
  /** The call runs a subagent with this description. */
  subagent?: string;
  /** Overrides the card that the protocol's own fields would give. */
  card?: Partial<ToolCall>;
}

export interface PermissionDetails {
  /** Overrides the question that the protocol's own fields would give. */
  asking?: Partial<Pick<Asking, 'text' | 'body' | 'reason' | 'runs_in'>>;
  /** All that an `allow_always` option would grant, where that is known. */
  scopeOf?(option: PermissionOption): string | undefined;
  /** Tells the agent why the user denies the call, which ACP has no field for. It never rejects. */
  denyWith?(answer: Answer): Promise<void>;
  /** The id of the subagent that asks. */
  subagent?: string;
}

export interface Dialect {
  /** Added to the manifest's arguments, and to the user's environment. */
  args?: string[];
  env?: Record<string, string>;
  /** The command that signs in, if that is not the program alone. */
  signIn?: string;
  /** A prompt that is sent during a turn joins that turn, and both get their reply when it ends. */
  steers?: boolean;
  /** The agent takes all that follows `file://` for the path, and so would miss a file whose name was escaped. */
  wantsRawFileUris?: boolean;
  /** The agent takes any prompt that starts with a slash for a command, and silently drops one that is none. */
  dropsUnknownCommands?: boolean;
  /** Commands that the agent runs, but does not list. */
  unlistedCommands?: SlashCommand[];
  /** Adds handlers for the agent's own methods. */
  extend?(app: ClientApp): void;
  spawned?(child: ChildProcessWithoutNullStreams, failStart: (error: Error) => void): void;
  opened?(sessionId: string): Promise<void>;
  /** Stops work that ACP's `session/cancel` does not stop. */
  interrupt?(): Promise<void>;
  /** Replaces one update with any number of others. */
  rewrite?(update: SessionUpdate): SessionUpdate[];
  /** Corrects what a `usage_update` says. */
  usageOf?(reported: UsageReport): UsageReport;
  /** Reads the `usage` in the reply to a prompt. Agents disagree on whether it covers a request, a turn or a session. */
  usageOfTurn?(usage: unknown): UsageReport;
  read?(call: Call): CallDisplay;
  /** Handles a permission request that is really another kind of question. Null leaves it to the usual approval. */
  askInstead?(call: Call, signal: AbortSignal): Promise<RequestPermissionResponse> | null;
  /** `announced` is the call as it was before the permission request, which may have replaced its input. */
  explainPermission?(call: Call, announced: Call | undefined): PermissionDetails | Promise<PermissionDetails>;
  /** Is called when a tool call that has a card has completed or failed. */
  ended?(call: Call): void;
  /**
   * Returns the updates that `rewrite` held back, or the cause if the turn failed although the agent's reply does not
   * say so.
   */
  endTurn?(): { held?: SessionUpdate[]; cause?: string };
  stop?(backgroundId: string): Promise<boolean>;
  close?(): void;
}

export type MakeDialect = (context: DriverContext, requests: Requests) => Dialect | Promise<Dialect>;

export const chunkText = (update: SessionUpdate, kind: 'agent_message_chunk' | 'agent_thought_chunk'): string =>
  update.sessionUpdate === kind && update.content.type === 'text' ? update.content.text : '';
