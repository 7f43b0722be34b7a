// The part of a pane's state that describes a running agent: its turn, requests, tasks and report. It is saved too, but
// after a restart it counts only as far as fresh evidence supports it. saved.ts has the part that always comes back.
import * as z from 'zod';
import { withoutDoubtfulContinuation } from './limit';
import { endingSchema, restoredResult, resultSchema } from './saved';
import { HELD, MAIN, type SignalOf } from './signal';
import { monitorsOf, type PaneState } from './state';

const text = z.string().nullable();
const time = z.number();
const question = z.object({ text: z.string(), subject: z.string() });
const request = z.object({ key: z.string(), scope: z.string(), question });

export const liveStateSchema = z.object({
  ttlMs: z.number(),
  formerSessions: z.array(z.string()),
  suspended: z.boolean(),
  open: z.boolean(),
  spinning: z.boolean(),
  hearing: z.object({
    lastWord: z.enum(['none', 'current', 'outdated']),
    dueAt: time.nullable(),
    overdue: z.boolean(),
    wereMissed: z.boolean().optional(),
  }),
  turn: z
    .looseObject({
      prompts: z.int(),
      ending: endingSchema.nullable(),
      said: z.string().optional(),
      wordsBy: time.optional(),
      wakeBy: time.optional(),
      lastFailure: z.string().optional(),
      described: request.optional(),
    })
    .nullable(),
  requests: z.array(request.extend({ certain: z.boolean(), since: time })),
  asks: z.array(z.object({ id: z.string(), question })),
  report: z
    .looseObject({
      state: z.enum(['idle', 'working', 'watching', 'blocked', 'done', 'error']),
      message: text,
      auth: z.boolean(),
    })
    .nullable(),
  silent: z.boolean(),
  hintedEnd: z.object({ until: time, ending: endingSchema, mayBeDialog: z.boolean() }).nullable(),
  lastKey: z.object({ key: z.enum(['enter', 'quit', 'suspend']), at: time, toAgent: z.boolean() }).nullable(),
  interruptPressedAt: time.nullable(),
  tasks: z.array(
    z.object({
      id: z.string(),
      role: z.enum(['work', 'monitor']).nullable(),
      description: z.string(),
      command: text,
      timeoutMs: z.number().optional(),
      mayBeIdle: z.boolean().optional(),
      since: time,
    }),
  ),
  flag: z.object({ reason: z.string(), since: time }).nullable(),
  afterStop: z
    .discriminatedUnion('phase', [
      z.object({ phase: z.literal('finishing') }),
      z.object({ phase: z.literal('expecting'), until: time, result: resultSchema.nullable() }),
    ])
    .nullable(),
  shown: z.object({
    status: z.enum(['permission', 'error', 'unknown', 'working', 'monitoring', 'review', 'idle']),
    since: time,
    why: z.string(),
  }),
  alert: z.enum(['needs_you', 'finished', 'failed', 'silent']).nullable(),
  announced: z.array(z.string()),
});
export type LiveState = z.infer<typeof liveStateSchema>;

export function liveStateOf(state: PaneState): LiveState {
  const { ttlMs, formerSessions, suspended, open, spinning, turn, requests, asks, report, silent, hintedEnd } = state;
  const { lastKey, interruptPressedAt, tasks, flag, afterStop, shown, alert, announced } = state;
  const { hookFault, ...hearing } = state.hearing;
  return {
    ...{ ttlMs, formerSessions, suspended, open, spinning, hearing, requests, asks, silent, hintedEnd },
    ...{ lastKey, interruptPressedAt, tasks, flag, afterStop, shown, alert, announced },
    turn: turn && { ...turn },
    report: report && { ...report },
  };
}

/** The state as it was when it was saved, for a pane that will now be given every event since. */
export function continued(state: PaneState, { afterStop, ...live }: LiveState, heardAt: number, at: number): PaneState {
  return {
    ...state,
    ...live,
    heardAt,
    hearing: { ...state.hearing, ...live.hearing },
    afterStop:
      afterStop?.phase === 'expecting'
        ? { ...afterStop, result: afterStop.result && restoredResult(afterStop.result, at) }
        : afterStop,
  };
}

/** For a pane that may have missed events. Only its monitors come back, and their processes have yet to be checked. */
export const withMonitors = (state: PaneState, { tasks, flag }: LiveState): PaneState => ({
  ...state,
  tasks: tasks.filter(({ role }) => role === 'monitor'),
  flag,
});

/** Drops the requests that the earlier run of the app opened while it held a hook for the user's answer. */
export const restarted = (state: PaneState): PaneState => ({
  ...state,
  requests: state.requests.filter(({ key, scope }) => key !== HELD || scope === MAIN),
});

/** Some of the agent's events were lost, so nothing is known of its turn until the next one. A result stays. */
export function eventsMissed(state: PaneState, { at }: SignalOf<'eventsMissed'>): PaneState {
  return {
    ...withoutDoubtfulContinuation(state, at),
    turn: state.turn && { prompts: 0, ending: null },
    silent: state.turn !== null,
    heardAt: Math.min(state.heardAt, at),
    hearing: { ...state.hearing, lastWord: 'outdated', wereMissed: true },
    ...{ requests: [], report: null, hintedEnd: null, spinning: false },
    tasks: monitorsOf(state),
  };
}
