import type { Usage } from './usage';
import type { UsageLimit } from './usage-limit';

/** Highest first: a tab or a workspace shows the first of these that one of its panes has. */
export const STATUSES = ['permission', 'error', 'unknown', 'working', 'monitoring', 'review', 'idle'] as const;
export type Status = (typeof STATUSES)[number];

/** The bus's `state` for each status. A pane in `monitoring` has the state of the status that it would otherwise show. */
export const BUS_STATE = {
  permission: 'blocked',
  error: 'error',
  unknown: 'unknown',
  working: 'working',
  review: 'done',
  idle: 'idle',
} as const;
export type BusState = (typeof BUS_STATE)[keyof typeof BUS_STATE];

/** These two states last only until the user has seen the result. */
export const isUnseen = (state: BusState): boolean => state === 'done' || state === 'error';

export const byPriority = (a: Status, b: Status): number => STATUSES.indexOf(a) - STATUSES.indexOf(b);

export interface Monitoring {
  reason: string;
  since: number;
  /** The flag of `codemux monitor start` is set. */
  manual: boolean;
}

/** What the reducer concludes about a pane. Times are Unix milliseconds. */
export interface PaneStatus {
  status: Status;
  state: BusState;
  /** When this status began; for `unknown`, when the agent last reported. */
  since: number;
  /** Why, in a sentence. */
  reason: string;
  /** The real question, the failure, what is monitored, or the agent's last words. */
  detail: string | null;
  /** What the agent said at the end of a finished turn, also where `detail` names a monitor. */
  last_words: string | null;
  /** The last turn finished or failed, and the user has not seen that. It may lie beneath another status. */
  unseen: boolean;
  /**
   * For `unknown`: Codemux cannot hear the agent at all. `detail` has the cause and the remedy, and seeing the pane
   * does not clear it.
   */
  unheard?: true;
  /** With any status: the cause and the remedy, while the process that keeps the terminal does not answer. */
  stall?: string;
  /** For `permission`, the bare command, path or question. */
  subject: string | null;
  /** The kind of agent in the pane, or the one that left an unseen result. */
  agent: string | null;
  /** Set while something is watched, also when a higher status hides it. */
  monitoring: Monitoring | null;
  /** The usage limit that stopped the last turn. It outlasts a look, until it resets. */
  limit?: UsageLimit;
}

export type AlertKind = 'needs_you' | 'finished' | 'failed' | 'silent';

/** One agent on the bus. Times are Unix seconds, and absent fields are left out. */
export interface BusEntry {
  key: string;
  /** Null only for a pane without an agent, which is listed only when it has a status to show. */
  agent: string | null;
  state: BusState;
  status: Status;
  /** The last turn finished or failed, and the user has not seen that. It may lie beneath another status. */
  unseen: boolean;
  /** For `unknown`: Codemux cannot hear the agent at all, and `detail` has the cause and the remedy. */
  unheard?: true;
  source: string;
  updated_at: number;
  /** Absent for an agent in another terminal. */
  pane_id?: string;
  workspace_id?: string;
  title?: string;
  detail?: string;
  /** Only for `monitoring`, whose `detail` is what is watched: the agent's final message in the last turn. */
  last_words?: string;
  cwd?: string;
  transcript?: string;
  pid?: number;
  stale_after?: number;
  /** The usage limit that stopped the last turn. It outlasts a look, until it resets. */
  limit?: { resets_at?: number; continued_by?: 'codemux' | 'agent' };
  /** Only for a pane whose agent has reported any. */
  usage?: Usage;
}

export type PaneEntry = BusEntry & { pane_id: string; workspace_id: string };

export const BUS_VERSION = 1;

export interface Bus {
  version: typeof BUS_VERSION;
  updated_at: number;
  sessions: BusEntry[];
}

export interface Explanation {
  /** Its key on the bus. */
  key: string;
  /** Null for an agent in another terminal. */
  pane_id: string | null;
  status: Status;
  reason: string;
  agent: string | null;
  session_id: string | null;
  /** The alert that the present condition deserves. */
  alert: AlertKind | null;
  /** Oldest first: each event, the status after it, and the alert that it raised. */
  evidence: { at: number; what: string; status: Status; alert?: AlertKind }[];
}

export interface MonitorState {
  pane_id: string;
  monitoring: boolean;
  manual: boolean;
  reason: string | null;
}
