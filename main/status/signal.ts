// The reducer's input. Adapters translate each agent's events into these signals.
import type { Fault } from '../../protocol/integrations';

/** The agent that a signal comes from. Signals from the user, the clock and the system have no source. */
export interface Source {
  /** Null for a program that gives no name. */
  agent: string | null;
  /** How long this agent may work without sending an event, before its status becomes `unknown`. */
  ttlMs: number;
  /** Hooks name their session; a terminal's reports and titles do not. */
  session?: {
    id: string;
    /** Tells two processes of one agent apart. */
    instance: string | null;
    /** The agent runs without its terminal interface, as when another agent has started it. */
    headless: boolean;
    transcript: string | null;
  };
  /** The session that this one replaces, in the same process. */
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
  /**
   * `work` keeps the turn open, `monitor` gives the Monitoring status, and null keeps the role that is already known.
   */
  role: 'work' | 'monitor' | null;
  description: string;
  command: string | null;
  /**
   * How long the task may keep an ended turn open without any event. Without this, the turn becomes `unknown` as usual.
   */
  timeoutMs?: number;
  /**
   * The agent lists this task even while it is idle, so it keeps the turn open only while the agent reports being busy.
   */
  mayBeIdle?: boolean;
}

/** `watching`: the program reports `working`, but only its monitors run. */
type ReportState = 'idle' | 'working' | 'watching' | 'blocked' | 'done' | 'error';

export interface Report {
  state: ReportState;
  message: string | null;
  /** The program is blocked because the user must sign in. */
  auth: boolean;
  /** The program is blocked at a dialog that is neither a permission nor a question. */
  menu?: true;
  /** The program's error is a usage limit. */
  limit?: LimitReport;
}

/** What an agent says about a usage limit. A short rate limit or an overloaded server is not one. */
export interface LimitReport {
  /** Unix milliseconds. Null if this event gives no time. */
  resetsAt: number | null;
  /** The agent waits for the reset, and then continues by itself. Left out if this event does not say. */
  agentContinues?: boolean;
}

/** How far Codemux is with continuing at a limit's reset. Null unless the user has chosen that. */
export type Continuation = 'chosen' | 'sending' | null;

/** How a repository's own command, such as a set-up, is doing. A pane shows this while it has no agent. */
export interface ScriptStatus {
  /** `permission`: it waits for the user's consent. `unknown`: it has printed nothing for a while. */
  status: 'permission' | 'working' | 'unknown';
  text: string;
  /** Unix milliseconds. */
  since: number;
}

/** The main thread, as opposed to a subagent's id. */
export const MAIN = 'main';
/** The key of a request that the program's own report leaves out, such as one whose hook waits for a decision. */
export const HELD = 'held';
/** The key of the request to trust a folder. No hook closes it: only the user's keys, or the start of a session. */
export const TRUST = 'trust';

/**
 * Weak evidence, from a title, a state file or the user's keys.
 * - `open`: the agent's interface is ready for prompts.
 * - `spinning`, `still`: the title's spinner moves, or has stopped, perhaps for a dialog. Neither starts a turn.
 * - `working`, `blocked`, `ready`: from an agent whose title shows every change of state.
 * - `watching`: the agent is idle, but its background shells still run.
 * - `over`: the turn has ended. Unless a hook says otherwise, it did not finish.
 * - `answered`: the user has answered the dialog on screen.
 */
export type Hint = 'open' | 'spinning' | 'still' | 'working' | 'blocked' | 'ready' | 'watching' | 'over' | 'answered';

export type Signal =
  /** The agent's process is in the terminal's foreground. */
  | { type: 'arrived' }
  | { type: 'sessionStarted'; resumed: boolean }
  /**
   * `continues`: the process stays, with a new session. `quit`: the user ended it. `cut`: something else did. `unsaid`:
   * not known.
   */
  | { type: 'sessionEnded'; how: 'continues' | 'quit' | 'cut' | 'unsaid' }
  /** The prompt is null when a task started the turn by itself. It is cut short, and `text` has all of it. */
  | { type: 'turnStarted'; prompt: string | null; text?: string }
  /**
   * The agent has shown activity. With `begins`, this proves that a turn is under way. Without `begins`, it may be a
   * late event of a turn that has ended.
   */
  | { type: 'activity'; begins: boolean }
  /** A reply of the agent's, which may turn out to be the turn's last words. */
  | { type: 'said'; text: string }
  /**
   * An attempt has failed, and another may follow. With `limit`, the time is that of the next attempt. `retryWithinMs` is
   * for an agent that does not say when it gives up: unless it is at work again within that time, the turn has failed.
   */
  | { type: 'attemptFailed'; cause: string; limit?: LimitReport; retryWithinMs?: number }
  /** The work has ended, but a subagent's result may still wake its parent for another turn. See `awaitParent`. */
  | { type: 'parentMayWake'; interrupted?: boolean }
  /** The agent says that it has nothing left to do. That finishes an open turn, and ends the wait for the parent. */
  | { type: 'agentIdle' }
  /**
   * Null `tasks` keeps the known tasks. With `wordsFollow`, the end waits briefly for the last words from the agent's
   * log.
   */
  | { type: 'turnEnded'; message: string | null; tasks: Task[] | null; wordsFollow?: boolean }
  | { type: 'turnAborted' }
  | { type: 'turnFailed'; cause: string; limit?: LimitReport }
  /** Says whether the failure of the last turn was a usage limit. */
  | { type: 'limitReported'; limit: LimitReport | null }
  /** The time of the limit's reset has come. */
  | { type: 'limitReset' }
  /** The agent will not continue by itself at the reset after all. */
  | { type: 'agentStoppedWaiting' }
  | { type: 'continuationSet'; continuation: Continuation }
  /** Describes the next dialog, in case one opens. */
  | { type: 'described'; key: string; scope: string; question: Question }
  /** Unless it is `certain`, the request may yet be answered automatically. */
  | { type: 'requestOpened'; key: string; scope: string; question: Question; certain: boolean }
  /** A dialog is certainly waiting for the user, though the event does not say for which request. */
  | { type: 'requestConfirmed'; question: Question }
  /** A null key closes all of the scope's requests. */
  | { type: 'requestClosed'; scope: string; key: string | null }
  /** A question from `codemux ask`. It is not one of the agent's dialogs, so only `askClosed` ends it. */
  | { type: 'askOpened'; id: string; question: Question }
  | { type: 'askClosed'; id: string }
  | { type: 'taskStarted'; task: Task }
  | { type: 'taskEnded'; id: string }
  /** Null clears the report. A `known` report was already handled before the app restarted. */
  | { type: 'reported'; report: Report | null; known: boolean }
  | { type: 'hinted'; hint: Hint }
  /** `cause` says why, if something other than the agent ended its process. */
  | { type: 'exited'; expected: boolean; cause?: string }
  /** The process was suspended, as by Ctrl+Z, or continued. An agent does not repeat its report when it continues. */
  | { type: 'suspended'; suspended: boolean }
  | { type: 'keyed'; key: 'enter' | 'quit' | 'suspend' }
  | { type: 'interruptPressed' }
  /** What is wrong with the agent's hooks, if anything. `silences` means that none of them can run. */
  | { type: 'hooksChecked'; fault: Fault | null; silences: boolean }
  /** The agent has taken a prompt. If its hooks work, an event will come within this time. */
  | { type: 'promptTaken'; heardWithinMs: number }
  /**
   * The keeper (the process that holds the terminals) does not answer; `stall` is the message for the user. Null once
   * the keeper answers again, or has died.
   */
  | { type: 'stalled'; stall: string | null }
  /** A task's agent has not been started yet. `status` and `detail` say what it waits for. */
  | { type: 'promptHeld'; agent: string; status: 'permission' | 'error' | 'unknown' | 'working'; detail: string }
  /** A task's agent is being started with its prompt. */
  | { type: 'promptGiven' }
  | { type: 'promptNotGiven'; cause: string }
  /** A task's agent makes no progress towards its first turn. */
  | { type: 'startStalled' }
  /** The task's prompt is no longer meant for this pane. */
  | { type: 'promptDropped' }
  /** The app has restarted, and has applied the events that were kept for it. */
  | { type: 'restarted' }
  /** More events came while the app was away than could be kept. */
  | { type: 'eventsMissed' }
  | { type: 'scriptChanged'; script: ScriptStatus | null }
  | { type: 'flagSet'; reason: string }
  | { type: 'flagCleared' }
  | { type: 'monitorsStopped' }
  /** Whether this is now the active pane of a focused window. That alone does not mark an earlier result as seen. */
  | { type: 'watched'; watched: boolean }
  /** The user has gone to this pane. */
  | { type: 'looked' }
  /**
   * The user has returned to the window that shows the pane. The result counts as seen, but a manual unread mark stays.
   */
  | { type: 'returned' }
  /** The user wants to come back to this pane. */
  | { type: 'markedUnread' }
  /** Like `looked`, and it also forgets a silent turn. */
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
