// Usage limits. A limit is part of a failed turn's result, so the next turn drops it, and with it the user's choice to
// continue at the reset.
import type { UsageLimit } from '../../protocol/usage-limit';
import type { LimitReport, SignalOf } from './signal';
import type { Limit, PaneState } from './state';

/** A shorter wait before the next attempt is the agent's own back-off, and says nothing about a reset. */
const LONGEST_BACK_OFF_MS = 60_000;

const withLimit = (state: PaneState, limit: Limit | undefined): PaneState =>
  state.result?.outcome === 'failed' ? { ...state, result: { ...state.result, limit } } : state;

export const changeLimit = (state: PaneState, changes: Partial<Limit>): PaneState =>
  state.result?.limit ? withLimit(state, { ...state.result.limit, ...changes }) : state;

/** Several events may tell of one limit, in any order, and only some of them have its time. */
export function limitReported(state: PaneState, report: LimitReport | null | undefined, at: number): PaneState {
  if (report === undefined) return state;
  if (report === null) return withLimit(state, undefined);
  const known = state.result?.limit;
  const resetsAt = report.resetsAt ?? known?.resetsAt ?? null;
  const same = known?.resetsAt === resetsAt ? known : undefined;
  return withLimit(state, {
    resetsAt,
    hasReset: resetsAt !== null && at >= resetsAt,
    agentContinues: report.agentContinues ?? same?.agentContinues ?? false,
    continuation: same?.continuation ?? null,
  });
}

export const waitsForReset = ({ limit, at }: SignalOf<'attemptFailed'>): boolean =>
  (limit?.resetsAt ?? 0) - at > LONGEST_BACK_OFF_MS;

export const limitReset = (state: PaneState, { at }: SignalOf<'limitReset'>): PaneState =>
  changeLimit(state, { hasReset: at >= (state.result?.limit?.resetsAt ?? Infinity) });

/**
 * Cancels "Continue at reset" if the agent may have continued by itself while events were lost (up to `at`), so that it
 * is not prompted twice.
 */
export function withoutDoubtfulContinuation(state: PaneState, at: number): PaneState {
  const limit = state.result?.limit;
  const mayHaveContinued = limit?.agentContinues && at >= (limit.resetsAt ?? Infinity);
  return mayHaveContinued ? changeLimit(state, { continuation: null }) : state;
}

/** Whether the pane still has the agent and the session whose turn failed. */
export const holdsFailedSession = ({ result, agent, session }: PaneState): boolean =>
  result?.outcome === 'failed' && agent !== null && result.agent === agent && result.session === session?.id;

/** A limit is shown until the user has seen the failure, and after that until it resets or Codemux has continued. */
export function shownLimit(state: PaneState): UsageLimit | undefined {
  const { result } = state;
  if (!result?.limit) return undefined;
  const { resetsAt, hasReset, agentContinues, continuation } = result.limit;
  const isHeld = holdsFailedSession(state);
  const lasts = resetsAt === null ? isHeld : !hasReset;
  if (result.seen && !lasts && !continuation) return undefined;
  const continued_by = continuation ? 'codemux' : agentContinues && isHeld ? 'agent' : null;
  return { resets_at: resetsAt, has_reset: hasReset, continued_by };
}
