// The evidence about a terminal's running agent, as the pane's file holds it. With the events that the keeper (the
// process that holds the terminals) has kept since, it gives the status that the pane would have had without a restart.
import * as z from 'zod';
import { definitionOf } from '../../agents/definitions';
import { TITLE_MEANINGS } from '../../agents/shared/manifest';
import type { AdapterStates } from '../../agents/translator';
import { liveStateOf, liveStateSchema } from '../../status/live';
import type { Evidence } from './evidence';

/** Raise this when an adapter's state changes in a way that the adapter cannot read. The saved evidence is then unused. */
const EVIDENCE_VERSION = 1;

const process = z.object({ pid: z.int(), started: z.string() });

export const savedEvidenceSchema = z.object({
  version: z.literal(EVIDENCE_VERSION),
  state: liveStateSchema,
  adapterStates: z.array(z.object({ agent: z.string(), pid: z.int().nullable(), state: z.unknown() })),
  taskProcesses: z.array(z.object({ id: z.string(), process })),
  flagProcesses: z.array(z.object({ process, reason: z.string() })),
  records: z.array(
    z.object({
      id: z.string(),
      state: z.enum(['idle', 'working', 'blocked', 'done', 'error']),
      kind: z.enum(['permission', 'question', 'auth']).optional(),
      app: z.string().optional(),
      title: z.string().optional(),
      message: z.string().optional(),
    }),
  ),
  reportSerial: z.int().nullable(),
  titleMeaning: z.enum(TITLE_MEANINGS).nullable(),
  awaitsFirstTitle: z.boolean(),
  observed: z.object({ atPrompt: z.boolean(), hasProgressBar: z.boolean() }),
  hasJustReplied: z.boolean(),
  hookRoute: z.enum(['terminal', 'shared', 'unkept']).nullable(),
  alerted: z.string().nullable(),
});
export type SavedEvidence = z.infer<typeof savedEvidenceSchema>;

/**
 * The position of the last event that the saved evidence includes. It changes with every event, but is saved only along
 * with another change: an event that changed nothing else can safely be applied twice, or skipped.
 */
export const progressSchema = z.object({
  heardAt: z.number(),
  positions: z.record(z.string(), z.int()),
  logPosition: z.object({ file: z.string(), offset: z.int().min(0) }).nullable(),
});
export type Progress = z.infer<typeof progressSchema>;

const savedStatesOf = (states: AdapterStates): AdapterStates =>
  states.map((entry) => ({
    ...entry,
    state: definitionOf(entry.agent)?.adapter?.savedState?.(entry.state) ?? entry.state,
  }));

export function savedEvidenceOf(evidence: Evidence): { evidence: SavedEvidence; progress: Progress } {
  const { state, adapterStates, taskProcesses, flagProcesses, records, reportSerial, titleMeaning } = evidence;
  const { awaitsFirstTitle, observed, hasJustReplied, hookRoute, alerted, positions, logPosition } = evidence;
  return {
    evidence: {
      version: EVIDENCE_VERSION,
      state: liveStateOf(state),
      adapterStates: savedStatesOf(adapterStates),
      ...{ taskProcesses, flagProcesses, records, reportSerial, titleMeaning },
      ...{ awaitsFirstTitle, hasJustReplied, hookRoute, alerted },
      observed: { atPrompt: observed.atPrompt, hasProgressBar: observed.hasProgressBar },
    },
    progress: { heardAt: state.heardAt, positions, logPosition },
  };
}
