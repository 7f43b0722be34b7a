// All that a pane knows about its agent, as one plain value. It survives `JSON.stringify`, and tracking can go on
// from the copy; saved-evidence.ts has what is saved of it. Open files and timers are not part of it.
import type { FileState, LogCoverage } from '../../agents/shared/adapter';
import type { TitleMeaning } from '../../agents/shared/manifest';
import type { AdapterStates } from '../../agents/translator';
import type { Signal } from '../../status/signal';
import type { PaneState } from '../../status/state';
import type { ProcessRef } from '../../system/processes';
import type { StatusRecord } from '../../terminals/program-status';
import { NO_KEYS, type RecentKeys } from './keys';

/** What the pane's terminal and its agent's state file last showed, to tell a change from a repeat. */
interface LastObserved {
  title: string;
  atPrompt: boolean;
  hasProgressBar: boolean;
  fileState: FileState | null;
}

/** A turn of a chat's main thread. The reducer's turn may last longer, since subagents keep that one open. */
export interface ChatTurn {
  /** Counts the chat's turns, to tell this one from a later one. */
  number: number;
  /** The agent has started and has been given the prompt. */
  delivered: boolean;
  interrupted: boolean;
  /** Why Codemux itself interrupted the turn. */
  failure?: string;
  /** The agent has given this result, and has not yet said whether it continues. */
  pendingOutcome?: 'finished' | 'interrupted';
  /** A subagent has ended too late for this turn to take its result. */
  hasUnreadResult?: boolean;
}

export interface ChatEvidence {
  /** The one record of whether a chat is in a turn. The conversation and the drivers read it from here. */
  turn: ChatTurn | null;
  turnCount: number;
  /** The start of the agent's latest message, which may become the turn's last words. */
  reply: { id: string; text: string };
  /** The user has refused a request, and the agent has neither replied nor run a tool since. */
  wasRefused: boolean;
  /**
   * The requests for which the agent still awaits an answer. They are kept here because the reducer forgets a
   * subagent's requests when the main turn ends.
   */
  requests: Extract<Signal, { type: 'requestOpened' }>[];
}

export interface Evidence {
  /** The reducer's state: the occupant, its turn, its requests and its tasks. */
  state: PaneState;
  adapterStates: AdapterStates;

  /** The agent's process in a terminal. Null when the shell itself reports, or where the platform cannot tell. */
  process: ProcessRef | null;
  /** The process of each background task that Codemux follows itself. */
  taskProcesses: { id: string; process: ProcessRef }[];
  /** The manual monitoring flag ends with the last of these processes, and shows the newest one's reason. */
  flagProcesses: { process: ProcessRef; reason: string }[];

  /** The terminal's current program-status records. */
  records: StatusRecord[];
  /** The terminal's report counter, if the latest program-status report announced the end of a turn. Otherwise null. */
  settledSerial: number | null;
  /** The terminal's report counter at the latest report that was applied. */
  reportSerial: number | null;
  titleMeaning: TitleMeaning | null;
  /** The agent has started, and has not yet set a title that its manifest knows. */
  awaitsFirstTitle: boolean;
  observed: LastObserved;
  keys: RecentKeys;
  /** What the agent's log covers, while Codemux is reading one. */
  logCoverage: LogCoverage;
  /** The latest hook or log line carried the agent's reply, so the turn's end need not wait for it. */
  hasJustReplied: boolean;
  /** Where the agent's log has been read to. */
  logPosition: { file: string; offset: number } | null;
  /** The last entry that was applied from each keeper's journal. */
  positions: Record<string, number>;
  /**
   * How the latest hook came: through a journal from the pane's own `terminal`, through a journal from a `shared` server,
   * or `unkept`, straight to the app. Such hooks are lost while the app is away.
   */
  hookRoute: 'terminal' | 'shared' | 'unkept' | null;
  /** The id of the last condition whose alert was raised or silenced. */
  alerted: string | null;

  chat: ChatEvidence;
}

export const initialEvidence = (state: PaneState): Evidence => ({
  state,
  adapterStates: [],
  process: null,
  taskProcesses: [],
  flagProcesses: [],
  records: [],
  settledSerial: null,
  reportSerial: null,
  titleMeaning: null,
  awaitsFirstTitle: false,
  observed: { title: '', atPrompt: true, hasProgressBar: false, fileState: null },
  keys: NO_KEYS,
  logCoverage: {},
  hasJustReplied: false,
  logPosition: null,
  positions: {},
  hookRoute: null,
  alerted: null,
  chat: { turn: null, turnCount: 0, reply: { id: '', text: '' }, wasRefused: false, requests: [] },
});
