import type { Report, Signal, Source } from '../../status/signal';
import type { StatusRecord } from '../../terminals/program-status';
import type { Payload } from './payload';

/** Lines of an agent's log are treated as hooks. Their event name is this prefix and the line's type. */
export const LOG_EVENT = 'log:';

export interface Hook {
  payload: Payload;
  env: Record<string, string>;
  /** The event's name, for a payload that does not contain it. */
  event?: string;
  /** The agent waits for this hook's decision, and shows no dialog meanwhile. */
  held?: boolean;
  /** The agent's process, if the hook could be traced to one. `isHosted`: it runs in a terminal of the agent's daemon. */
  caller?: { pid: number; headless: boolean; isHosted?: boolean };
}

/** A command that may have continued in the background. It counts only once its process has been found. */
export interface Job {
  id: string;
  command: string;
  description?: string | null;
  pid?: number;
  /** The process that it runs under, if that is neither the agent nor the sender of the hook. */
  host?: number;
  /** Environment variables that tell its process from another pane's with the same command. */
  env?: Record<string, string>;
}

/** A hook, with the event name, session and signals that the agent's manifest finds in it. */
export interface HookEvent extends Hook {
  event: string;
  session: string | null;
  signals: Signal[];
}

/**
 * An adapter's interpretation of a hook. For a field that the adapter leaves out, the value from the manifest is used.
 */
export interface HookMeaning<State = unknown> {
  /** Empty for an event that is unknown, or is not this agent's. */
  signals: Signal[];
  /** The adapter's next state. Left out, the state is unchanged. */
  state?: State;
  /** The session that the signals belong to. Null applies them to whichever session the pane has. */
  session?: string | null;
  /** The session that this one replaces, in the same process. */
  follows?: string;
  headless?: boolean;
  pid?: number;
  jobs?: Job[];
}

/**
 * What an agent's state file says. `dialog` is any open menu, whether or not it asks the user something. `asking` is a
 * request that waits for the user.
 */
export type FileState = 'busy' | 'idle' | 'watching' | 'dialog' | 'asking';

export interface Launch {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
}

/** An agent's process in a terminal, which may be showing a session that runs under the agent's daemon. */
export interface DaemonClient {
  pid: number;
  argv: string[];
  env: Record<string, string>;
  title: string;
}

type Session = NonNullable<Source['session']>;

/** An adapter's state may be saved, so a list of ids in it keeps only this many of the latest. */
export const ADAPTER_IDS_KEPT = 1000;

/**
 * Covers what a manifest cannot express. An adapter turns an agent's events into signals, and decides no status.
 * It remembers earlier hooks only through its `State`: plain JSON data, which the pane keeps for each agent process.
 */
export interface Adapter<State = unknown> {
  initialState?: State;
  /** A pure function: it returns a new state, and never changes the one it is given. */
  read(hook: HookEvent, state: State): HookMeaning<State>;
  /** The state as the pane's file holds it, if part of it must stay in memory. */
  savedState?(state: State): State;
  /** Interprets the agent's top-level program-status record, where the agent departs from the protocol. */
  rootReport?(root: StatusRecord): Report;
  /** Words for a dialog that the agent's `blocked` record does not describe. */
  dialogText?(blocked: StatusRecord): string | undefined;
  /** What the agent's own state file says about a session, if anything. */
  stateFile?(pid: number, session: Session, environment: () => Record<string, string>): FileState | null;
  /**
   * Whether the agent's process shows a dialog now, or will `never` show one for this hook's request. While the app is
   * away, the hook waits only as long as one is shown. Leave it out if a waiting hook never blocks the agent, and the
   * agent ends the hook when the user answers in the terminal.
   */
  dialogDuring?(hook: Hook, pid: number): 'shown' | 'absent' | 'never';
  /** Predicts from the agent's settings that it will start by asking whether to trust the folder. No hook reports that. */
  asksForTrust?(launch: Launch): boolean;
  /** The agent works on a prompt from its command line while that question is still open. Codemux then types the prompt. */
  promptsBeforeTrust?: boolean;
  /** The process of the session that a daemon's client shows. `isOpen` is false while the client only lists it. */
  daemonSession?(client: DaemonClient): { pid: number; isOpen: boolean } | null;
  /** Whether a client of the agent's shared daemon shows this session, for an agent whose hooks omit the prompt. */
  showsSession?(client: DaemonClient, session: string): boolean;
  /** The command-line options of a session that runs under the daemon. Null for any other process. */
  launchArgs?(pid: number, env: Record<string, string>): string[] | null;
  /** The agent's log, one JSON object a line, for events that have no hook. */
  log?: LogCoverage & {
    file(session: Session, env: Record<string, string>): string | null;
    entryOf(line: Payload): LogEntry | null;
  };
}

interface LogEntry {
  type: string;
  payload: Payload;
}

export interface LogCoverage {
  /** The log records answers and interrupts, so Codemux need not infer them from the user's keys. */
  hasKeyEffects?: boolean;
  /** The log has the agent's last reply, which no hook has. */
  hasLastWords?: boolean;
}

/** False also where the agent's settings cannot be read, since those prove nothing. */
export function willAskForTrust(adapter: Adapter | undefined, launch: Launch): boolean {
  try {
    return adapter?.asksForTrust?.(launch) ?? false;
  } catch {
    return false;
  }
}
