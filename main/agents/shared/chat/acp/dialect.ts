// Where an agent goes beyond the protocol, or falls short of it. One that needs none of this has no dialect.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { ClientApp, PermissionOption, SessionUpdate } from '@agentclientprotocol/sdk';
import type { ToolCall } from '../../../../../protocol/chat';
import type { Asking } from '../../../../../protocol/questions';
import type { DriverContext } from '../driver';
import type { Call } from './calls';
import type { Requests } from './requests';

export interface Reading {
  /** The call gets no card. */
  hidden?: boolean;
  /** The call runs a subagent with this description. */
  subagent?: string;
  /** Replaces what the protocol's own fields give. */
  card?: Partial<ToolCall>;
}

export interface PermissionDetails {
  /** Replaces what the protocol's own fields give. */
  asking?: Partial<Pick<Asking, 'text' | 'body' | 'reason' | 'runs_in'>>;
  /** All that an `allow_always` option would grant, where that is known. */
  scopeOf?(option: PermissionOption): string | undefined;
  /** The id of the subagent that asks. */
  subagent?: string;
}

export interface Dialect {
  /** Added to the manifest's arguments, and to the user's environment. */
  args?: string[];
  env?: Record<string, string>;
  /** The command that signs in, if that is not the program alone. */
  signIn?: string;
  /** Adds handlers for the agent's own methods. */
  extend?(app: ClientApp): void;
  spawned?(child: ChildProcessWithoutNullStreams, failStart: (error: Error) => void): void;
  opened?(sessionId: string): Promise<void>;
  /** Ends what a cancel does not reach. */
  interrupt?(): Promise<void>;
  /** Gives the updates that one stands for. */
  rewrite?(update: SessionUpdate): SessionUpdate[];
  read?(call: Call): Reading;
  /** `announced` is the call as it was known before the request, which may have replaced its input. */
  explainPermission?(call: Call, announced: Call | undefined): PermissionDetails | Promise<PermissionDetails>;
  /** A call that has a card has completed or failed. */
  ended?(call: Call): void;
  /** Gives the updates that `rewrite` held back, or the cause if the turn failed without the agent's reply saying so. */
  endTurn?(): { held?: SessionUpdate[]; cause?: string };
  stop?(backgroundId: string): Promise<boolean>;
  close?(): void;
}

export type MakeDialect = (context: DriverContext, requests: Requests) => Dialect | Promise<Dialect>;

export const chunkText = (update: SessionUpdate, kind: 'agent_message_chunk' | 'agent_thought_chunk'): string =>
  update.sessionUpdate === kind && update.content.type === 'text' ? update.content.text : '';
