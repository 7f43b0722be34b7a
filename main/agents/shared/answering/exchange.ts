import type { Answer, Asking } from '../../../../protocol/questions';
import type { Payload } from '../payload';

/** One request of an agent's: what to ask the user, and how to tell the agent. */
export interface Exchange {
  /** Asked one after another. */
  askings: Asking[];
  /** Takes an answer for each, and gives what the hook prints. */
  decide(answers: Answer[]): object;
  /** False once the agent should no longer be kept waiting. */
  mayWait?(): boolean;
}

/** How one agent asks, and is answered. */
export interface Dialect {
  /** Null, or an error, leaves the request to the agent. `summary` is how its status words it. */
  read(payload: Payload, summary: string): Exchange | null | Promise<Exchange | null>;
  /** Hears all of the agent's hooks. */
  observe?(payload: Payload): void;
}

/** Claude Code and Codex take a decision in the same wrapping. */
export const hookOutput = (decision: object) => ({
  hookSpecificOutput: { hookEventName: 'PermissionRequest', decision },
});
