import type { Fault } from '../../protocol/integrations';
import type { AlertKind, Status } from '../../protocol/status';
import {
  type Continuation,
  HELD,
  type Question,
  type Report,
  type ScriptStatus,
  type SignalOf,
  type Source,
  type Task,
} from './signal';

export const DEFAULT_TTL_MS = 15 * 60_000;

/** Used as the agent's name when a program sends reports without giving a name. */
export const UNNAMED = 'program';

/** `withdrawn`: the agent stopped showing activity during a turn, and sent no event that says why. */
type Outcome = 'finished' | 'failed' | 'aborted' | 'withdrawn';

export interface Ending {
  outcome: Outcome;
  /** The agent's last words, or the cause of the failure. */
  text: string | null;
}

interface Turn {
  /** How many prompts the turn has taken. More than one means that a prompt is queued. */
  prompts: number;
  /**
   * Set when a hook reports the turn's end. The turn stays open until its subagents, its requests and any work that the
   * program still reports are over.
   */
  ending: Ending | null;
  said?: string;
  /** The deadline for the agent's final message. The turn's end waits for that message until then. */
  wordsBy?: number;
  /** A subagent's result may make the main agent work again, so the turn stays open until this time. */
  wakeBy?: number;
  /** Why the latest attempt failed. */
  lastFailure?: string;
  /** What the next dialog will be about. */
  described?: Pick<OpenRequest, 'key' | 'scope' | 'question'>;
}

/** A usage limit that has stopped a turn. See limit.ts. */
export interface Limit {
  resetsAt: number | null;
  hasReset: boolean;
  agentContinues: boolean;
  continuation: Continuation;
}

export interface TurnResult extends Ending {
  /** When the turn ended, as stored and shown. It also identifies the result. */
  at: number;
  /** The same moment, adjusted when the wall clock jumps. Time-outs count from this. */
  endedAt: number;
  agent: string | null;
  seen: boolean;
  /** The result raises no alert and no push notification. */
  quiet?: boolean;
  /** For a failure, the id of its session. */
  session?: string;
  limit?: Limit;
}

/** The state after the user has pressed Stop to end an agent's background tasks. See after-stop.ts. */
type AfterStop =
  /** Stop came in the middle of a turn, which ends as any other does. */
  | { phase: 'finishing' }
  /**
   * A turn that begins without a prompt before `until` is the agent's reaction to Stop. When that turn ends, the pane
   * shows the earlier `result` again.
   */
  | { phase: 'expecting'; until: number; result: TurnResult | null };

export interface OpenRequest {
  key: string;
  scope: string;
  question: Question;
  certain: boolean;
  since: number;
}

export type Session = NonNullable<Source['session']> & {
  /** The session's first prompt that Codemux saw. */
  opening: string | null;
  /** The session has had a prompt, possibly before it was resumed. An empty session cannot be resumed. */
  begun: boolean;
};

/** Whether the agent's events reach Codemux. See hearing.ts. */
export interface Hearing {
  /**
   * Whether the agent's last event still describes its state. It is `outdated` once the user has pressed Enter or
   * dismissed the status, or the app has restarted.
   */
  lastWord: 'none' | 'current' | 'outdated';
  hookFault: Fault | null;
  /** The deadline for the agent's next event, while one is expected. */
  dueAt: number | null;
  /** The deadline has passed without an event. */
  overdue: boolean;
  /** Events were lost while the app was away, and none has come since. */
  wereMissed?: boolean;
}

export const NOT_YET_HEARD: Hearing = { lastWord: 'none', hookFault: null, dueAt: null, overdue: false };

/** A task's prompt that has not yet begun a turn. See first-prompt.ts. */
export interface FirstPrompt {
  agent: string;
  /**
   * `held`: nothing runs in the pane until the set-up is over. `given`: the agent was started with the prompt.
   * `unused`: the agent has ended or could not start, and the user may try again.
   */
  phase: 'held' | 'given' | 'unused';
  /** The status that the pane shows while the prompt waits. `detail` gives the reason. */
  status: 'permission' | 'error' | 'unknown' | 'working' | null;
  detail: string;
  dueAt: number | null;
}

export interface PaneState {
  /** Who occupies the pane. */
  agent: string | null;
  ttlMs: number;
  session: Session | null;
  formerSessions: string[];
  suspended: boolean;
  /** The agent has shown that its interface is ready for prompts. */
  open: boolean;
  /** The terminal's title shows a spinner. */
  spinning: boolean;
  hearing: Hearing;
  /**
   * While the keeper (the process that holds the terminals) does not answer: the cause and the remedy, for the user.
   */
  stall: string | null;

  /**
   * The status of the set-up script in this pane. It is not saved: the scripts feature sends it again after a restart.
   */
  script: ScriptStatus | null;

  firstPrompt: FirstPrompt | null;
  turn: Turn | null;
  /** How the last turn ended; null during a turn. */
  result: TurnResult | null;
  requests: OpenRequest[];
  asks: { id: string; question: Question }[];
  /**
   * The program's own status report. While there is one, it decides between working and waiting, and hooks add detail.
   */
  report: Report | null;
  heardAt: number;
  /**
   * Nothing is known of the open turn: its time-to-live has passed, the app has restarted, or the agent is suspended.
   */
  silent: boolean;
  /**
   * An end of the turn that only weak evidence suggests, such as the terminal's title (see hints.ts). It takes effect
   * at `until`, unless a hook contradicts it first.
   */
  hintedEnd: { until: number; ending: Ending; mayBeDialog: boolean } | null;
  /** The last Enter, quit key or suspend key since the turn began. */
  lastKey: { key: SignalOf<'keyed'>['key']; at: number; toAgent: boolean } | null;
  interruptPressedAt: number | null;

  tasks: (Task & { since: number })[];
  flag: { reason: string; since: number } | null;
  stoppedTasks: string[];
  /**
   * Stop was pressed, and the user has not prompted since. Until the next prompt, `codemux monitor` cannot set `flag`
   * again.
   */
  flagRefused: boolean;
  afterStop: AfterStop | null;

  /** The user has marked the pane as unread, and has not gone to it since. */
  markedUnread: boolean;
  watched: boolean;
  /** The status, when it began, and the evidence that began it. */
  shown: { status: Status; since: number; why: string };
  /** When the status last changed from `monitoring` to another. */
  monitoringEndedAt: number | null;
  alert: AlertKind | null;
  /** The ids of recent conditions that have already been considered for an alert, so that none alerts twice. */
  announced: string[];
}

export const initialState = (at: number): PaneState => ({
  agent: null,
  ttlMs: DEFAULT_TTL_MS,
  session: null,
  formerSessions: [],
  suspended: false,
  open: false,
  spinning: false,
  hearing: NOT_YET_HEARD,
  stall: null,
  script: null,
  firstPrompt: null,
  turn: null,
  result: null,
  requests: [],
  asks: [],
  report: null,
  heardAt: at,
  silent: false,
  hintedEnd: null,
  lastKey: null,
  interruptPressedAt: null,
  tasks: [],
  flag: null,
  stoppedTasks: [],
  flagRefused: false,
  afterStop: null,
  markedUnread: false,
  watched: false,
  shown: { status: 'idle', since: at, why: 'nothing has reported' },
  monitoringEndedAt: null,
  alert: null,
  announced: [],
});

export const monitorsOf = (state: PaneState) => state.tasks.filter((task) => task.role === 'monitor');
export const workOf = (state: PaneState) => state.tasks.filter((task) => task.role === 'work');

/** The menu that an agent opens at a usage limit belongs to that failure, and is no request. */
const isAtLimitMenu = ({ report, result }: PaneState): boolean => !!report?.menu && !!result?.limit;

/** The agent waits at one of its own dialogs. */
export const isBlocked = (state: PaneState): boolean =>
  !state.suspended &&
  !isAtLimitMenu(state) &&
  (state.report?.state === 'blocked' || state.requests.some(({ key }) => !state.report || key === HELD));

export const needsUser = (state: PaneState): boolean => isBlocked(state) || state.asks.length > 0;

/** The agent waits for the user, and no rule or hook will answer automatically. */
export const certainlyNeedsUser = (state: PaneState): boolean =>
  needsUser(state) && (!!state.report || state.asks.length > 0 || state.requests.some(({ certain }) => certain));

/** The result of the last turn, also while a turn that Stop caused is under way. */
export const lastResult = ({ result, afterStop }: PaneState): TurnResult | null =>
  result ?? (afterStop?.phase === 'expecting' ? afterStop.result : null);
