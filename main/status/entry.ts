import { seconds } from '../../protocol/bus';
import type { BusEntry } from '../../protocol/status';
import { describe } from './describe';
import type { PaneState } from './state';
import { silentAt } from './time';

/** The fields of a bus entry that follow from the reducer's state alone. */
export function entryFrom(state: PaneState, keyWithoutSession: string): BusEntry {
  const { agent, state: busState, status, unseen, unheard, detail, last_words, limit } = describe(state);
  const staleAt = silentAt(state);
  return {
    key: state.session?.id || keyWithoutSession,
    agent,
    state: busState,
    status,
    unseen,
    unheard,
    source: 'self',
    updated_at: seconds(Math.max(state.heardAt, state.shown.since)),
    detail: detail ?? undefined,
    last_words: (status === 'monitoring' && last_words) || undefined,
    transcript: state.session?.transcript ?? undefined,
    stale_after: staleAt === null ? undefined : seconds(staleAt),
    limit: limit && {
      resets_at: limit.resets_at === null ? undefined : seconds(limit.resets_at),
      continued_by: limit.continued_by ?? undefined,
    },
  };
}
