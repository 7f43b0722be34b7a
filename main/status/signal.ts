// The reducer's whole vocabulary. Adapters translate each agent's events into these words.

/** Who is speaking. Signals from the user, the clock and the system have no speaker. */
export interface Speaker {
  /** Null for a program that gives no name. */
  agent: string | null;
  /** How long this agent may work without a word. */
  ttlMs: number;
  /** Hooks name their session; a terminal's reports and titles do not. */
  session?: {
    id: string;
    /** Tells two processes of one agent apart. */
    instance: string | null;
    /** Run without its interface, as one agent runs another. */
    headless: boolean;
    transcript: string | null;
  };
}

export interface Question {
  /** As a card shows it: `Run: npm test`. */
  text: string;
  /** The bare command, path or question. */
  subject: string;
}

export interface Task {
  id: string;
  /** `work` holds the turn open, `monitor` only watches, and null leaves the task as it was known. */
  role: 'work' | 'monitor' | null;
  description: string;
  command: string | null;
}

/** `watching` is a program that still calls itself working when only its monitors run. */
export type ReportState = 'idle' | 'working' | 'watching' | 'blocked' | 'done' | 'error';

export interface Report {
  state: ReportState;
  message: string | null;
  /** Blocked on signing in. */
  auth: boolean;
}

/** The main thread, as opposed to a subagent's id. */
export const MAIN = 'main';

export type Happening =
  | { type: 'sessionStarted'; resumed: boolean }
  /** `continues`: the process stays, with a new session. `cut`: it was not the user's doing. */
  | { type: 'sessionEnded'; how: 'continues' | 'quit' | 'cut' }
  /** The prompt is null when a task started the turn by itself. */
  | { type: 'turnStarted'; prompt: string | null }
  /** A sign of life. `begins` proves that a turn is under way, whereas a late word may trail its end. */
  | { type: 'activity'; begins: boolean }
  | { type: 'turnEnded'; message: string | null; tasks: Task[] }
  | { type: 'turnAborted' }
  | { type: 'turnFailed'; cause: string }
  /** Unless it is `certain`, the request may yet be answered automatically. */
  | { type: 'requestOpened'; key: string; scope: string; question: Question; certain: boolean }
  /** Some dialog really waits for the user. */
  | { type: 'requestConfirmed'; question: Question }
  /** Without a key, all of the scope's requests. */
  | { type: 'requestClosed'; scope: string; key: string | null }
  | { type: 'taskStarted'; task: Task }
  | { type: 'taskEnded'; id: string }
  /** Null withdraws the report. A `known` one was already weighed before the app restarted. */
  | { type: 'reported'; report: Report | null; known: boolean }
  /** Weak evidence, from a title or a state file. `quiet` may be a dialog; `idle` is not. */
  | { type: 'hinted'; hint: 'busy' | 'quiet' | 'idle' }
  /** `cause` is for an end that was not the agent's own. */
  | { type: 'exited'; expected: boolean; cause?: string }
  /** As by Ctrl+Z, until `fg`. An agent does not repeat its report when it goes on. */
  | { type: 'suspended'; suspended: boolean }
  | { type: 'keyed'; key: 'enter' | 'quit' }
  | { type: 'flagSet'; reason: string }
  | { type: 'flagCleared' }
  | { type: 'monitorsStopped' }
  /** Whether the user is looking at this very pane, from now on. */
  | { type: 'watched'; watched: boolean }
  | { type: 'looked' }
  /** The user wants to come back to this pane. */
  | { type: 'markedUnread' }
  /** A look that also gives up on a silent turn. */
  | { type: 'dismissed' }
  | { type: 'slept'; ms: number }
  | { type: 'tick' };

export type Signal = Happening & {
  /** Unix milliseconds. */
  at: number;
  /** The evidence in a few words, for the status's reason. */
  why: string;
  from?: Speaker;
};

export type SignalOf<Type extends Signal['type']> = Extract<Signal, { type: Type }>;
