// The reducer's whole vocabulary. Adapters translate each agent's events into these words.
import type { Fault } from '../../protocol/integrations';

/** Who is speaking. Signals from the user, the clock and the system have no speaker. */
export interface Source {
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
  /** The session that this one takes the place of, in the same process. */
  follows?: string;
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
  /** How long it may hold an ended turn without a word. Otherwise the turn goes silent like any other. */
  patienceMs?: number;
  /** It stays listed while it is idle, so it holds the turn only for as long as the agent says that it is busy. */
  mayBeIdle?: boolean;
}

/** `watching` is a program that still calls itself working when only its monitors run. */
type ReportState = 'idle' | 'working' | 'watching' | 'blocked' | 'done' | 'error';

export interface Report {
  state: ReportState;
  message: string | null;
  /** Blocked on signing in. */
  auth: boolean;
}

/** The main thread, as opposed to a subagent's id. */
export const MAIN = 'main';
/** The key of a request that the program's own report leaves out, such as one whose hook waits for a decision. */
export const HELD = 'held';
/** The key of the question about trusting a folder. Only the user's keys, or the start of work, tell that it is over. */
export const TRUST = 'trust';

/**
 * Weak evidence, from a title, a state file or the user's keys.
 * - `open`: its interface is up, and takes prompts.
 * - `spinning`, `still`: it is busy, or is not, which may be a dialog. Neither starts a turn.
 * - `working`, `blocked`, `ready`: it tells every change of state this way.
 * - `watching`: background shells keep it company.
 * - `over`: the turn has ended, and if no hook says how, it was not finished.
 * - `answered`: the dialog on screen was.
 */
export type Hint = 'open' | 'spinning' | 'still' | 'working' | 'blocked' | 'ready' | 'watching' | 'over' | 'answered';

export type Signal =
  /** Its process holds the terminal. */
  | { type: 'arrived' }
  | { type: 'sessionStarted'; resumed: boolean }
  /** `continues`: the process stays, with a new session. `cut`: it was not the user's doing. `unsaid`: either. */
  | { type: 'sessionEnded'; how: 'continues' | 'quit' | 'cut' | 'unsaid' }
  /** The prompt is null when a task started the turn by itself. */
  | { type: 'turnStarted'; prompt: string | null }
  /** A sign of life. `begins` proves that a turn is under way, whereas a late word may trail its end. */
  | { type: 'activity'; begins: boolean }
  /** Words that may turn out to be the turn's last. */
  | { type: 'said'; text: string }
  /** An attempt has failed, and another may follow. */
  | { type: 'attemptFailed'; cause: string }
  /** The work has ended, but a subagent's result may still wake its parent for another turn. See `awaitParent`. */
  | { type: 'parentMayWake'; interrupted?: boolean }
  /** The agent says that it has nothing left to do. That finishes an open turn, and ends the wait for the parent. */
  | { type: 'agentIdle' }
  /** Without a list, the tasks are as they were known. With `wordsFollow`, the end waits a moment for the last words. */
  | { type: 'turnEnded'; message: string | null; tasks: Task[] | null; wordsFollow?: boolean }
  | { type: 'turnAborted' }
  | { type: 'turnFailed'; cause: string }
  /** What a dialog would be about, should one open now. */
  | { type: 'described'; key: string; scope: string; question: Question }
  /** Unless it is `certain`, the request may yet be answered automatically. */
  | { type: 'requestOpened'; key: string; scope: string; question: Question; certain: boolean }
  /** Some dialog really waits for the user. */
  | { type: 'requestConfirmed'; question: Question }
  /** Without a key, all of the scope's requests. */
  | { type: 'requestClosed'; scope: string; key: string | null }
  /** A question of `codemux ask`. It is no dialog of the agent's, so only `askClosed` ends it. */
  | { type: 'askOpened'; id: string; question: Question }
  | { type: 'askClosed'; id: string }
  | { type: 'taskStarted'; task: Task }
  | { type: 'taskEnded'; id: string }
  /** Null withdraws the report. A `known` one was already weighed before the app restarted. */
  | { type: 'reported'; report: Report | null; known: boolean }
  | { type: 'hinted'; hint: Hint }
  /** `cause` is for an end that was not the agent's own. */
  | { type: 'exited'; expected: boolean; cause?: string }
  /** As by Ctrl+Z, until `fg`. An agent does not repeat its report when it goes on. */
  | { type: 'suspended'; suspended: boolean }
  | { type: 'keyed'; key: 'enter' | 'quit' | 'suspend' }
  | { type: 'interruptPressed' }
  /** What is wrong with the agent's hooks, if anything. With `silences`, none of them can run. */
  | { type: 'hooksChecked'; fault: Fault | null; silences: boolean }
  /** The agent has taken a prompt, of which it would tell in this time if it could be heard. */
  | { type: 'promptTaken'; heardWithinMs: number }
  /** The process that keeps the terminal does not answer. Null once it does again, or has died. */
  | { type: 'stalled'; stall: string | null }
  | { type: 'flagSet'; reason: string }
  | { type: 'flagCleared' }
  | { type: 'monitorsStopped' }
  /** Whether this is the active pane of a focused window, from now on. That sees no earlier result. */
  | { type: 'watched'; watched: boolean }
  /** The user has gone to this pane. */
  | { type: 'looked' }
  /** The user has come back to the window that shows it. That sees its result, but leaves a mark as unread. */
  | { type: 'returned' }
  /** The user wants to come back to this pane. */
  | { type: 'markedUnread' }
  /** A look that also gives up on a silent turn. */
  | { type: 'dismissed' }
  | { type: 'slept'; ms: number }
  /** The wall clock has jumped by this much, forward or back, and no time has passed. */
  | { type: 'clockSet'; ms: number }
  | { type: 'tick' };

export type TimedSignal = Signal & {
  /** Unix milliseconds. */
  at: number;
  /** The evidence in a few words, for the status's reason. */
  why: string;
  from?: Source;
};

export type SignalOf<Type extends TimedSignal['type']> = Extract<TimedSignal, { type: Type }>;
