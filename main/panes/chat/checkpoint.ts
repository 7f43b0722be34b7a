// What a chat saves about its running agent. With the entries that the chat keeper has kept since, it gives the chat
// that there would have been without a restart of the app.
import * as z from 'zod';
import { askingSchema } from '../../../protocol/questions';
import { continued, liveStateOf, liveStateSchema } from '../../status/live';
import { save, savedStateSchema } from '../../status/saved';
import type { Evidence } from '../evidence/evidence';
import type { Tracker } from '../evidence/tracker';
import { savedRunSchema } from './agent-run';
import { itemSchema } from './items';

const chatEvidenceSchema = z.object({
  turn: z
    .looseObject({
      number: z.int(),
      delivered: z.boolean(),
      interrupted: z.boolean(),
      failure: z.string().optional(),
      pendingOutcome: z.enum(['finished', 'interrupted']).optional(),
      hasUnreadResult: z.boolean().optional(),
    })
    .nullable(),
  turnCount: z.int(),
  reply: z.object({ id: z.string(), text: z.string() }),
  wasRefused: z.boolean(),
  requests: z.array(
    z.object({
      type: z.literal('requestOpened'),
      key: z.string(),
      scope: z.string(),
      question: z.object({ text: z.string(), subject: z.string() }),
      certain: z.boolean(),
    }),
  ),
});

const evidenceSchema = z.object({
  /** The pane's own file has this too, but is written later, and so may be one event behind after a crash. */
  state: savedStateSchema,
  live: liveStateSchema,
  heardAt: z.number(),
  alerted: z.string().nullable(),
  flagProcesses: z.array(z.object({ process: z.object({ pid: z.int(), started: z.string() }), reason: z.string() })),
  chat: chatEvidenceSchema,
});
type SavedEvidence = z.infer<typeof evidenceSchema>;

const requestSchema = z.object({
  itemId: z.string(),
  at: z.number(),
  opening: z.looseObject({
    type: z.literal('requestOpened'),
    id: z.string(),
    asking: askingSchema,
    subagent: z.string().optional(),
    cwd: z.string().optional(),
  }),
});

export const checkpointSchema = z.object({
  run: savedRunSchema,
  evidence: evidenceSchema,
  underway: z.object({
    retrying: z.string().nullable(),
    subagents: z.array(z.object({ id: z.string(), description: z.string(), since: z.number() })),
    background: z.array(z.tuple([z.string(), z.string()])),
  }),
  requests: z.array(requestSchema),
  /** The items that the transcript's file gets only when they have finished. */
  overflowing: z.array(itemSchema),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

export function savedEvidenceOf({ state, alerted, flagProcesses, chat }: Evidence): SavedEvidence {
  const turn = chat.turn && { ...chat.turn };
  return {
    state: save(state),
    live: liveStateOf(state),
    heardAt: state.heardAt,
    alerted,
    flagProcesses,
    chat: { ...chat, turn },
  };
}

export function continueEvidence(tracker: Tracker, { live, heardAt, alerted, flagProcesses, chat }: SavedEvidence) {
  // Nothing can confirm that a `codemux monitor` flag without a process still applies.
  const flag = flagProcesses.length > 0 ? live.flag : null;
  const alert = alerted === live.announced.at(-1) ? null : live.alert;
  tracker.update({ alerted, flagProcesses, chat });
  tracker.load((state) => continued(state, { ...live, flag, alert }, heardAt, Date.now()));
}
