// The protocol between the app and a chat keeper: the detached process that runs the chats' drivers and their agents.
//
// A chat keeper outlives upgrades, so the app must go on speaking every version that was ever released. That includes
// `ChatEvent` and `Driver`, which travel as JSON. A new event, optional field or optional method needs no new version.
import type { Answer, Asking } from '../../../protocol/questions';
import type { ChatEvent, DriverContext, DriverPrompt } from '../../agents/shared/chat/driver';
import type { ProcessRef } from '../../system/processes';

export const CHAT_PROTOCOL_VERSION = 1;

/** How to start one run of a chat's agent. */
export interface RunPlan extends Omit<DriverContext, 'spawn' | 'emit' | 'isInTurn' | 'trust'> {
  /** The chat's, by which an app can recover a chat that its layout lacks. */
  terminalId: string;
  agent: string;
  protocol: string;
  dialect: string;
  startsWithinMs: number;
  trustFile: string;
}

export type KeptChat = Pick<RunPlan, 'terminalId' | 'agent' | 'cwd'>;

export interface AgentProcess {
  pid: number;
  /** Null if the process had exited before it could be looked up. */
  ref: ProcessRef | null;
  /** The value of `RUN_ID_VARIABLE` in the process and its descendants. */
  runId: string;
}

/** A driver's event as the app gets it. What trusting a folder would load is asked for with `trustAsking`. */
export type AgentEvent =
  Exclude<ChatEvent, { type: 'broken' | 'notice' }> | { type: 'notice'; text: string; trust?: { folder: string } };

export type RunEvent =
  | AgentEvent
  | { type: 'spawned'; process: AgentProcess }
  /** The agent accepts prompts, and its driver has these methods. It leaves out the settings of `untrustedFolder`. */
  | { type: 'ready'; methods: string[]; untrustedFolder: string | null }
  /** Whether the agent has taken this steering prompt into its turn. */
  | { type: 'steered'; id: string; wasTaken: boolean }
  /** The run has failed. No event follows. */
  | { type: 'lost'; cause: string }
  /** The agent was idle, and has been ended to free its memory. No event follows. */
  | { type: 'released' };

export interface Entry {
  /** Rises by one with each entry of a run. */
  seq: number;
  /** Unix milliseconds. */
  at: number;
  event: RunEvent;
}

/** What a run's journal holds for an app that has just started. */
export interface Backlog {
  /** The entries up to this one are no longer kept. */
  forgotten: number;
  /** The number of the last turn whose prompt the keeper has received. */
  promptedTurn: number;
  entries: Entry[];
}

/** `run` is an id that the app chooses. */
export interface Methods {
  /** With null, idle agents are never released. */
  configure(params: { idleMs: number | null }): void;
  /** While no app follows the run, its backlog is saved in `backlogFile`. */
  start(params: { run: string; plan: RunPlan; backlogFile: string }): void;
  /** Takes over a run that an earlier app started. A `backlog` message follows, and then the new entries. */
  attach(params: { run: string }): void;
  /** The app has saved what the entries up to `seq` changed. */
  saved(params: { run: string; seq: number }): void;
  /** A second prompt for the same turn is ignored. */
  prompt(params: { run: string; turn: number; prompt: DriverPrompt }): void;
  /** A `steered` event follows. A second prompt with the same `id` is ignored. */
  steer(params: { run: string; id: string; prompt: DriverPrompt }): void;
  /** An answer to a request that is no longer open is ignored. */
  answer(params: { run: string; request: string; answer: Answer }): void;
  /** The app has ended the turn by a deadline. Ignored if the agent has begun to work again after the entry `seq`. */
  closeTurn(params: { run: string; seq: number }): void;
  /** Calls any other method of the driver. */
  call(params: { run: string; method: string; args: unknown[] }): unknown;
  trustAsking(params: { run: string }): Asking | null;
  /** Ends the run's processes, and forgets it. */
  end(params: { run: string }): void;
  /** The chats of the runs that this app has neither started nor attached. */
  unclaimed(params: Record<string, never>): KeptChat[];
  /** Ends those runs. */
  endUnclaimed(params: Record<string, never>): void;
  /** Saves every backlog, and ends every run. */
  endAll(params: Record<string, never>): void;
}

export type Announcement =
  /** The first line of every connection. */
  | { type: 'hello' }
  | { type: 'entries'; run: string; entries: Entry[] }
  /** Null if the keeper does not have the run. */
  | { type: 'backlog'; run: string; backlog: Backlog | null };
