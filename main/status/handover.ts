// Carries an agent's status between a pane and the bus, when the pane starts or stops showing that agent.
import * as z from 'zod';
import { FROM_TITLE } from './hints';
import { endingSchema, restore, save, savedStateSchema } from './saved';
import { HELD } from './signal';
import { initialState, type PaneState } from './state';

const question = z.object({ text: z.string(), subject: z.string() });
const text = z.string().nullable();

export const handoverSchema = z.object({
  saved: savedStateSchema,
  turn: z.object({ prompts: z.number(), ending: endingSchema.nullable(), wakeBy: z.number().optional() }).nullable(),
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
  /** When the status began. */
  since: z.number(),
});
export type Handover = z.infer<typeof handoverSchema>;

/** Leaves out the requests and tasks that only the terminal shows, since no hook would report their end. */
export function handoverOf(state: PaneState): Handover {
  const { turn, requests, tasks, silent, heardAt, ttlMs, session, shown } = state;
  return {
    saved: save({ ...state, firstPrompt: null }),
    turn: turn && { prompts: turn.prompts, ending: turn.ending, wakeBy: turn.wakeBy },
    requests: requests.filter(({ key }) => key !== HELD && key !== FROM_TITLE),
    tasks: tasks.filter(({ id }) => !id.startsWith(FROM_TITLE)),
    // An agent without a session sends no hooks, so nothing more will be known about its turn.
    silent: silent || (!!turn && !session),
    heardAt,
    ttlMs,
    since: shown.since,
  };
}

/** The fields that stay with the pane when its agent moves. */
const paneFields = ({ watched, flag, asks, shown, alert, announced, stall, firstPrompt }: PaneState) => ({
  ...{ watched, flag, asks, shown, alert, announced, stall, firstPrompt },
});

export const movedOut = (state: PaneState, at: number): PaneState => ({ ...initialState(at), ...paneFields(state) });

/** The agent's session goes on in another process, which its next hook will name. */
export const movedToDaemon = (state: PaneState): PaneState => ({
  ...state,
  session: state.session && { ...state.session, instance: null },
});

/** Keeps what the pane's terminal has already shown of this agent, and the pane's result if the agent brings none. */
export function movedIn(state: PaneState, { saved, since, requests, ...live }: Handover): PaneState {
  const { report, spinning, open, lastKey } = state;
  const incoming = { ...restore(saved, since), ...live };
  const result = incoming.result ?? (incoming.turn ? null : state.result);
  return {
    ...incoming,
    ...paneFields(state),
    ...{ report, spinning, lastKey },
    open: open || !!saved.session?.begun,
    requests: [...requests, ...state.requests.filter(({ key }) => key === FROM_TITLE)],
    result: result && state.watched ? { ...result, seen: true } : result,
  };
}
