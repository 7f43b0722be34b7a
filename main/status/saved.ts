// The part of a pane's state that always comes back after a restart of the app. live.ts has the rest.
import * as z from 'zod';
import { updateStatus } from './describe';
import { type Hearing, initialState, lastResult, NOT_YET_HEARD, type PaneState, type TurnResult } from './state';

export const endingSchema = z.object({
  outcome: z.enum(['finished', 'failed', 'aborted', 'withdrawn']),
  text: z.string().nullable(),
});

export const resultSchema = endingSchema.extend({
  at: z.number(),
  agent: z.string().nullable(),
  seen: z.boolean(),
  /** How the first release stored `markedUnread`. */
  marked: z.boolean().optional(),
  quiet: z.boolean().optional(),
  session: z.string().optional(),
  limit: z
    .object({
      resetsAt: z.number().nullable(),
      hasReset: z.boolean(),
      agentContinues: z.boolean(),
      continuation: z.enum(['chosen', 'sending']).nullable(),
    })
    .optional(),
});

export const savedStateSchema = z.object({
  agent: z.string().nullable(),
  session: z
    .object({
      id: z.string(),
      instance: z.string().nullable(),
      headless: z.boolean(),
      transcript: z.string().nullable(),
      opening: z.string().nullable(),
      begun: z.boolean(),
    })
    .nullable(),
  /** The time of the agent's last event, if a turn was open. */
  midTurnAt: z.number().nullable(),
  result: resultSchema.nullable(),
  stoppedTasks: z.array(z.string()),
  flagRefused: z.boolean(),
  markedUnread: z.boolean().optional(),
  firstPrompt: z
    .object({
      agent: z.string(),
      phase: z.enum(['held', 'given', 'unused']),
      status: z.enum(['permission', 'error', 'unknown', 'working']).nullable(),
      detail: z.string(),
      dueAt: z.number().nullable(),
    })
    .optional(),
});
export type SavedState = z.infer<typeof savedStateSchema>;

/** `midTurnAt` is rounded to this, so that a busy turn does not rewrite the file at every event. */
const HEARD_STEP_MS = 60_000;

const savedResult = ({ endedAt, ...result }: TurnResult): SavedState['result'] => result;

export function save(state: PaneState): SavedState {
  const { agent, session, stoppedTasks, flagRefused, markedUnread, heardAt, shown } = state;
  const result = lastResult(state);
  const steps = Math.floor((heardAt - shown.since) / HEARD_STEP_MS);
  const midTurnAt = state.silent ? heardAt : shown.since + Math.max(0, steps) * HEARD_STEP_MS;
  return {
    agent,
    session,
    midTurnAt: state.turn ? midTurnAt : null,
    result: result && savedResult(result),
    stoppedTasks,
    flagRefused,
    markedUnread,
    firstPrompt: state.firstPrompt ?? undefined,
  };
}

/** The clock may have been set back while the app was closed. */
export const restoredResult = ({ marked, ...result }: NonNullable<SavedState['result']>, at: number): TurnResult => ({
  ...result,
  endedAt: Math.min(result.at, at),
});

export function restore({ midTurnAt, firstPrompt, ...kept }: SavedState, at: number): PaneState {
  const result = kept.result && restoredResult(kept.result, at);
  const markedUnread = kept.markedUnread ?? (!!kept.result?.marked && !kept.result.seen);
  const hearing: Hearing = { ...NOT_YET_HEARD, lastWord: kept.agent === null ? 'none' : 'outdated' };
  const state: PaneState = {
    ...initialState(at),
    ...kept,
    result,
    markedUnread,
    hearing,
    firstPrompt: firstPrompt ?? null,
  };
  const cutOff: Partial<PaneState> =
    midTurnAt === null
      ? {}
      : {
          turn: { prompts: 0, ending: null },
          silent: true,
          heardAt: midTurnAt,
          // Only a turn that Stop caused is saved together with a result.
          result: null,
          afterStop: result && { phase: 'expecting', until: at, result },
        };
  const restored = updateStatus(
    { ...state, ...cutOff },
    { at: kept.result?.at ?? at, why: 'from before Codemux restarted' },
  );
  // The restored status has already had its alert.
  return { ...restored, alert: null };
}
