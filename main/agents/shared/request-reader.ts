import type { Answer, Asking } from '../../../protocol/questions';
import type { Payload } from './payload';

/** One request from an agent: the questions for the user, and how to turn the answers into the agent's decision. */
export interface Exchange {
  /** Asked one after another. */
  askings: Asking[];
  /** Takes one answer for each question, and returns what the hook prints. */
  decide(answers: Answer[]): object;
  /** False once the agent should no longer be kept waiting. */
  mayWait?(): boolean;
}

/** Reads one agent's requests from its hooks, so that the user can answer them in Codemux. */
export interface RequestReader {
  /**
   * Reads a request from a hook's payload. Returning null, or throwing, leaves the request to the agent's own dialog.
   * `summary` is the request's text in the pane's status, and `pid` is the agent's process, if that is known.
   */
  read(payload: Payload, summary: string, pid: number | null): Exchange | null | Promise<Exchange | null>;
  /** Is called with every hook of the agent, for a reader that needs to know earlier events. */
  observe?(payload: Payload): void;
}

/** The output format that Claude Code and Codex both expect from a hook that decides a request. */
export const hookOutput = (decision: object) => ({
  hookSpecificOutput: { hookEventName: 'PermissionRequest', decision },
});
