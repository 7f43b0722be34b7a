// The interface between a chat and its agent. A driver translates one protocol into these events, and decides no status.
// Drivers run in the chat keeper, so events, and the arguments and results of a driver's methods, travel as JSON.

import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { AskedCall, ChatImage, ChatOptions, Todo, ToolCall } from '../../../../protocol/chat';
import type { Answer, Asking } from '../../../../protocol/questions';
import type { LimitReport } from '../../../status/signal';
import type { UsageReport } from '../usage';

/** What the user has allowed the agent, from a chat, in folders that the agent itself does not trust. */
interface FolderGrants {
  /** `trusted` lets the agent load the folder's settings. `rules` are those that "Always allow" has saved there. */
  of(folder: string): { trusted: boolean; rules: string[] };
  addRules(folder: string, rules: string[]): void;
}

/** The agent leaves out the settings of this folder until the user trusts it. */
export interface TrustOffer {
  folder: string;
  /** Shows what trusting it would load, as the files are now. */
  asking(): Asking;
}

/** Ids come from the agent, and need only be unique while one driver runs. */
export type ChatEvent =
  /** From here on, this session can be resumed, unless it `endsWithProcess`. */
  | { type: 'session'; id: string; endsWithProcess?: boolean }
  | ({ type: 'options' } & Partial<ChatOptions>)
  /** A slash command has changed these, so they are kept as if the user had chosen them from a menu. */
  | { type: 'chosen'; choice: Choice }
  /** The main thread has begun to work. Outside a turn this starts one, as when a background task has finished. */
  | { type: 'turnStarted' }
  /** Text to append to a message of the main thread or, with `whole`, to replace it. `brokeOff` marks a failed attempt. */
  | { type: 'text'; id: string; role: 'assistant' | 'thinking'; text: string; whole?: boolean; brokeOff?: boolean }
  /** A new or changed tool call of the main thread. Fields that are left out keep their values. */
  | ({ type: 'tool'; id: string } & Partial<ToolCall>)
  | { type: 'toolOutput'; id: string; text: string }
  | { type: 'todos'; todos: Todo[] }
  /**
   * `subagent` is the one that asks, if it is not the main thread. `cwd` is its folder, if it has left the chat's. From
   * `expiresAt` on, in Unix milliseconds, no answer is taken, and the agent carries on without one.
   */
  | {
      type: 'requestOpened';
      id: string;
      asking: Asking;
      call?: AskedCall;
      subagent?: string;
      cwd?: string;
      expiresAt?: number;
    }
  /** The agent no longer waits for this request's answer. */
  | { type: 'requestWithdrawn'; id: string }
  /** A second event with the same id updates the description. */
  | { type: 'subagentStarted'; id: string; description: string }
  /**
   * A subagent has ended. With `wakesParent`, the main thread may now begin a turn to handle the subagent's result, so
   * the work does not count as finished yet.
   */
  | { type: 'subagentEnded'; id: string; wakesParent?: boolean }
  /** The agent has nothing left to do, so no subagent's result will wake it. */
  | { type: 'idle' }
  /**
   * A background command has started: one that runs alongside its turn or outlasts it. A slow foreground command does
   * not count.
   */
  | { type: 'backgroundStarted'; id: string; description: string; command: string | null }
  | { type: 'backgroundEnded'; id: string }
  /** The context fill, tokens or cost of the session that the last `session` event named. */
  | ({ type: 'usage' } & UsageReport)
  /** Whether the agent has prompts scheduled for later. Ending its process would cancel them. */
  | { type: 'scheduled'; hasPrompts: boolean }
  /** The user has allowed something that the agent would forget if its process ended. */
  | { type: 'grantedForSession' }
  /** Activity with nothing to show, such as a subagent's step. */
  | { type: 'activity' }
  /** An attempt has failed, and another follows. With `limit`, the time is that of the next attempt. */
  | { type: 'retrying'; cause: string; limit?: LimitReport }
  /** Something that the user should know, such as that the earlier session could not be resumed. */
  | { type: 'notice'; text: string; trust?: TrustOffer }
  /** The turn has a result, but may continue. `turnEnded` or `turnStarted` follows; without either, the chat ends the turn. */
  | { type: 'turnEnding'; outcome: 'finished' | 'interrupted' }
  /** The main thread's turn has ended, though subagents may outlive it. Outside a turn, this is ignored. */
  | { type: 'turnEnded'; outcome: 'finished' | 'interrupted' }
  | { type: 'turnEnded'; outcome: 'failed'; cause: string; limit?: LimitReport }
  /** The driver cannot continue, as after invalid output. The chat then ends the agent's process. */
  | { type: 'broken'; cause: string };

export interface DriverContext {
  /** The agent's display name, for messages to the user. */
  label: string;
  /** The agent's program, as an absolute path, and the arguments that its manifest gives for a chat. */
  program: string;
  args: string[];
  /** The manifest's `chat.auth_method`. */
  authMethod?: string;
  cwd: string;
  env: Record<string, string>;
  /** The session to continue. The chat has its transcript, so a history that the agent replays is not emitted. */
  resume: string | null;
  /** The to-dos as that session left them. */
  todos: Todo[];
  /** What the user last chose, if anything. */
  model: string | null;
  mode: string | null;
  effort: string | null;
  trust: FolderGrants;
  /**
   * Starts the agent. The chat owns the process: it reads its stderr, reports its exit,
   * and ends it with all its descendants.
   */
  spawn(program: string, args: string[], env: Record<string, string>): ChildProcessWithoutNullStreams;
  emit(event: ChatEvent): void;
  /** Whether the chat is in a turn: from `prompt` or `turnStarted` until the turn's end. Drivers keep no copy of this. */
  isInTurn(): boolean;
}

export interface DriverPrompt {
  text: string;
  /** `data` is base64, and `file` is where the same bytes are. */
  images: { type: ChatImage['type']; data: string; file: string }[];
  /** The absolute paths of files to attach. The text mentions each as `@path`. */
  files?: string[];
}

/** The ids of options that the user has chosen. What is left out stays as it is. */
export interface Choice {
  model?: string;
  mode?: string;
  effort?: string;
}

export interface Driver {
  /**
   * Is called only between turns, since the chat keeps the queue. A failure is reported as `turnEnded`. A prompt that
   * names one of the `commands` in the driver's options runs that command, as a turn.
   */
  prompt(prompt: DriverPrompt): void;
  /**
   * Adds a prompt to the turn under way, which then does not end before the agent has read the prompt. Returns false if
   * the agent cannot take it now, and the chat then queues it. Is called only if the driver's options have `can_steer`,
   * and never with a command.
   */
  steer?(prompt: DriverPrompt): Promise<boolean>;
  /**
   * Answers a request. The chat calls this only while the request is open, and with an answer that fits the question.
   */
  answer(requestId: string, answer: Answer): void;
  /** Ends the turn and its subagents. `turnEnded` and `subagentEnded` follow. */
  interrupt(): Promise<void>;
  /** Ends a background command, and returns whether the agent could. */
  stop(backgroundId: string): Promise<boolean>;
  /** Changes the model, the mode or the effort. An `options` event follows. */
  configure(choice: Choice): Promise<void>;
  /** Releases what the driver itself holds. */
  close(): void;
}

/** Resolves once the agent accepts prompts. It rejects with a sentence for the user, such as how to sign in. */
export type StartDriver = (context: DriverContext) => Promise<Driver>;

/** What the `index.ts` of an agent's `chat` folder exports. */
export interface ChatModule {
  startChat: StartDriver;
}
