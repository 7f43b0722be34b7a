// All that a pane knows about its agent, as one plain value. It survives `JSON.stringify`, so it can be saved, and
// tracking can go on from the copy. Open files and timers are not part of it.
import type { FileState, LogCoverage } from '../../agents/shared/adapter';
import type { TitleMeaning } from '../../agents/shared/manifest';
import type { AdapterStates } from '../../agents/translator';
import type { PaneState } from '../../status/state';
import type { ProcessRef } from '../../system/processes';
import type { StatusRecord } from '../../terminals/program-status';
import { NO_KEYS, type RecentKeys } from './keys';

/** What the pane's terminal and its agent's state file last showed, to tell a change from a repeat. */
export interface LastObserved {
  title: string;
  atPrompt: boolean;
  hasProgressBar: boolean;
  fileState: FileState | null;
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
  /** The terminal's count of reports, if the latest one told of a turn's end. */
  settledSerial: number | null;
  titleMeaning: TitleMeaning | null;
  /** The agent has started, and has not yet set a title that its manifest knows. */
  awaitsFirstTitle: boolean;
  observed: LastObserved;
  keys: RecentKeys;
  /** What the agent's log covers, while Codemux is reading one. */
  logCoverage: LogCoverage;
  /** The latest hook or log line carried the agent's reply, so the turn's end need not wait for it. */
  hasJustReplied: boolean;
}

export const initialEvidence = (state: PaneState): Evidence => ({
  state,
  adapterStates: [],
  process: null,
  taskProcesses: [],
  flagProcesses: [],
  records: [],
  settledSerial: null,
  titleMeaning: null,
  awaitsFirstTitle: false,
  observed: { title: '', atPrompt: true, hasProgressBar: false, fileState: null },
  keys: NO_KEYS,
  logCoverage: {},
  hasJustReplied: false,
});
