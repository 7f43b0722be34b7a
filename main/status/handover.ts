// An agent's status on its way between a pane and the bus, when a pane begins or ceases to show that agent.
import * as z from 'zod';
import { TITLED } from './hints';
import { restore, save, savedStateSchema } from './saved';
import { HELD } from './signal';
import { initialState, type PaneState } from './state';

const ending = z.object({
  outcome: z.enum(['finished', 'failed', 'aborted', 'withdrawn']),
  text: z.string().nullable(),
});
const question = z.object({ text: z.string(), subject: z.string() });
const text = z.string().nullable();

export const handoverSchema = z.object({
  saved: savedStateSchema,
  turn: z.object({ prompts: z.number(), ending: ending.nullable(), wakeBy: z.number().optional() }).nullable(),
  requests: z.array(
    z.object({ key: z.string(), scope: z.string(), question, certain: z.boolean(), since: z.number() }),
  ),
  tasks: z.array(
    z.object({
      id: z.string(),
      role: z.enum(['monitor', 'work']).nullable(),
      description: z.string(),
      command: text,
      since: z.number(),
    }),
  ),
  silent: z.boolean(),
  heardAt: z.number(),
  ttlMs: z.number(),
  /** When its status began. */
  since: z.number(),
});
export type Handover = z.infer<typeof handoverSchema>;

/** Without what only the terminal tells, since nothing would tell of its end. */
export function handoverOf(state: PaneState): Handover {
  const { turn, requests, tasks, silent, heardAt, ttlMs, session, shown } = state;
  return {
    saved: save(state),
    turn: turn && { prompts: turn.prompts, ending: turn.ending, wakeBy: turn.wakeBy },
    requests: requests.filter(({ key }) => key !== HELD && key !== TITLED),
    tasks: tasks.filter(({ id }) => !id.startsWith(TITLED)),
    // No hook will tell how the turn of an agent without a session goes on.
    silent: silent || (!!turn && !session),
    heardAt,
    ttlMs,
    since: shown.since,
  };
}

/** What stays with the pane, whoever occupies it. */
const ownPart = ({ watched, flag, asks, shown, alert, announced, stall }: PaneState) => ({
  ...{ watched, flag, asks, shown, alert, announced, stall },
});

export const movedOut = (state: PaneState, at: number): PaneState => ({ ...initialState(at), ...ownPart(state) });

/** The agent's session goes on in another process, which its next hook will name. */
export const movedToDaemon = (state: PaneState): PaneState => ({
  ...state,
  session: state.session && { ...state.session, instance: null },
});

/** Keeps what the pane's terminal has said of this agent already, and a result that no other replaces. */
export function movedIn(state: PaneState, { saved, since, requests, ...live }: Handover): PaneState {
  const { report, spinning, open, lastKey } = state;
  const incoming = { ...restore(saved, since), ...live };
  const result = incoming.result ?? (incoming.turn ? null : state.result);
  return {
    ...incoming,
    ...ownPart(state),
    ...{ report, spinning, lastKey },
    open: open || !!saved.session?.begun,
    requests: [...requests, ...state.requests.filter(({ key }) => key === TITLED)],
    result: result && state.watched ? { ...result, seen: true } : result,
  };
}
