import type { Report, Signal, Source } from '../../status/signal';
import type { StatusRecord } from '../../terminals/program-status';
import type { Payload } from './payload';

/** Ahead of a type in an agent's log, it makes the name of an event. */
export const LOG_EVENT = 'log:';

export interface Hook {
  payload: Payload;
  env: Record<string, string>;
  /** For a payload that does not name its event. */
  event?: string;
  /** The agent waits for this hook's decision, and shows no dialog meanwhile. */
  held?: boolean;
  /** The agent's process, where the hook could be traced to one. `isHosted` in a terminal of the agent's daemon. */
  caller?: { pid: number; headless: boolean; isHosted?: boolean };
}

/** A command that may have gone on in the background. Only a live process proves it. */
export interface Job {
  id: string;
  command: string;
  description?: string | null;
  pid?: number;
  /** Variables that its process has, and that tell it from another pane's. */
  env?: Record<string, string>;
}

/** What a hook means. Each part that an adapter leaves out is as the manifest has it. */
export interface HookMeaning {
  /** Empty for an event that is unknown, or is not this agent's. */
  signals: Signal[];
  /** Null speaks for whichever session the pane has. */
  session?: string | null;
  /** The session that this one takes the place of, in the same process. */
  follows?: string;
  headless?: boolean;
  pid?: number;
  jobs?: Job[];
}

export interface HookEvent extends Hook {
  event: string;
  session: string | null;
  /** What the manifest makes of it. */
  signals: Signal[];
}

/** `dialog` is any open menu, whether or not it asks something of the user. */
export type FileState = 'busy' | 'idle' | 'watching' | 'dialog';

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

/** All that a manifest cannot say of an agent. It turns events into the reducer's words, and decides no status. */
export interface Adapter {
  /** Gives a reader for the hooks of one process, which may remember the earlier ones. */
  listen(): (heard: HookEvent) => HookMeaning;
  /** The program's own report, where it means something other than what the protocol says. */
  rootReport?(root: StatusRecord): Report;
  /** What the agent's own state file says of a session, if anything. */
  stateFile?(pid: number, session: Session): FileState | null;
  /** Whether its own settings will make it begin by asking if the folder is trusted, of which it gives no sign. */
  asksForTrust?(launch: Launch): boolean;
  /** The process of the session that a client shows, or that it lists while none `isOpen`. */
  daemonSession?(client: DaemonClient): { pid: number; isOpen: boolean } | null;
  /** The options of a session that runs under the daemon. Null for any other process. */
  launchArgs?(pid: number, env: Record<string, string>): string[] | null;
  /** Where the agent logs what no hook tells, one JSON object a line. */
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
  /** It has the answers and interrupts that would otherwise be guessed from the user's keys. */
  tellsKeys?: boolean;
  /** It has the last words, which no hook does. */
  tellsWords?: boolean;
}
