// What a chat needs of a provider, in words that name none. A driver speaks one protocol, and decides no status.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { ChatImage, ChatOptions, Todo, ToolCall } from '../../../../protocol/chat';
import type { Answer, Asking } from '../../../../protocol/questions';

/** What the user has allowed the agent, from a chat, in folders that the agent itself does not trust. */
export interface FolderGrants {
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

/** Ids are the provider's own, and need be unique only within one driver's life. */
export type ChatEvent =
  /** From here on, this session can be resumed. */
  | { type: 'session'; id: string }
  | ({ type: 'options' } & Partial<ChatOptions>)
  /** The main thread has begun to work. Outside a turn this starts one, as when a background task has finished. */
  | { type: 'turnStarted' }
  /** More of a message, or with `whole` all of it. Only the main thread's. */
  | { type: 'text'; id: string; role: 'assistant' | 'thinking'; text: string; whole?: boolean }
  /** A call of the main thread's, new or changed. What is left out stays as it was. */
  | ({ type: 'tool'; id: string } & Partial<ToolCall>)
  | { type: 'toolOutput'; id: string; text: string }
  | { type: 'todos'; todos: Todo[] }
  /** `subagent` is the one that asks, if it is not the main thread. `cwd` is its folder, if it has left the chat's. */
  | { type: 'requestOpened'; id: string; asking: Asking; subagent?: string; cwd?: string }
  /** The provider no longer waits for it. */
  | { type: 'requestWithdrawn'; id: string }
  /** Again with the same id, it is a new description. */
  | { type: 'subagentStarted'; id: string; description: string }
  /** With `wakesParent`, the main thread may now begin a turn about its result, so the work does not finish yet. */
  | { type: 'subagentEnded'; id: string; wakesParent?: boolean }
  /** The agent has nothing left to do, so no subagent's result will wake it. */
  | { type: 'idle' }
  /** A command that goes on beside or after its turn. A slow foreground command is never one. */
  | { type: 'backgroundStarted'; id: string; description: string; command: string | null }
  | { type: 'backgroundEnded'; id: string }
  /** A sign of life with nothing to show, such as a subagent's step. */
  | { type: 'activity' }
  /** An attempt has failed, and another follows. */
  | { type: 'retrying'; cause: string }
  /** Something that the user should know, such as that the earlier session could not be resumed. */
  | { type: 'notice'; text: string; trust?: TrustOffer }
  /** The turn has a result, but may continue. `turnEnded` or `turnStarted` follows; without either, the chat ends the turn. */
  | { type: 'turnEnding'; outcome: 'finished' | 'interrupted' }
  /** The main thread's turn has ended, though subagents may outlive it. Outside a turn, this is ignored. */
  | { type: 'turnEnded'; outcome: 'finished' | 'interrupted' }
  | { type: 'turnEnded'; outcome: 'failed'; cause: string }
  /** The driver can do no more, as when the provider writes rubbish. The chat ends its process. */
  | { type: 'broken'; cause: string };

export interface DriverContext {
  /** The agent's name for the user, for messages. */
  label: string;
  /** The agent's program, as an absolute path, and the arguments that its manifest gives for a chat. */
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** The session to continue. The chat has its transcript, so a history that the provider replays is not emitted. */
  resume: string | null;
  /** As that session left them. */
  todos: Todo[];
  /** What the user last chose, if anything. */
  model: string | null;
  mode: string | null;
  trust: FolderGrants;
  /**
   * Starts the provider. The chat owns the process: it reads its stderr, reports its death,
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
}

export interface Driver {
  /** Only between turns, since the chat keeps the queue. A failure comes as `turnEnded`. */
  prompt(prompt: DriverPrompt): void;
  /** For a request that is still open. The answer fits what was asked. */
  answer(requestId: string, answer: Answer): void;
  /** Ends the turn and its subagents. `turnEnded` and `subagentEnded` follow. */
  interrupt(): Promise<void>;
  /** Ends a background command, and tells whether the provider could. */
  stop(backgroundId: string): Promise<boolean>;
  /** `options` follows. */
  configure(choice: { model?: string; mode?: string }): Promise<void>;
  /** Releases what the driver itself holds. */
  close(): void;
}

/** Resolves once prompts are taken. It rejects with a sentence for the user, such as how to sign in. */
export type StartDriver = (context: DriverContext) => Promise<Driver>;

/** What the `index.ts` of an agent's `chat` folder exports. */
export interface ChatModule {
  startChat: StartDriver;
}
