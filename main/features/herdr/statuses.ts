// Produces one subscriber's status events.
import type { PaneStatusRecord, StatusSubscription } from '../../../protocol/herdr';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import { statusRecordOf } from './records';

/** Clients alert at every `blocked` event, so a new title or detail is not a change. */
const changeKeyOf = ({ agent_status, status, state_change_seq, occupant }: PaneStatusRecord) =>
  [agent_status, status, state_change_seq, occupant].join();

/**
 * Whether it is too early to send `blocked`. The agent's own permission rules may still answer the request, so no event
 * is sent until it is certain that the user is needed.
 */
const isPremature = ({ agent_status, asking }: PaneStatusRecord) => agent_status === 'blocked' && !asking;

/** Returns the function that unsubscribes. */
export function followStatuses(panes: Panes, wanted: StatusSubscription[], emit: (record: PaneStatusRecord) => void) {
  const entriesFor = (pane: Pane) => wanted.filter(({ pane_id }) => (pane_id ?? pane.id) === pane.id);
  const lastSent = new WeakMap<Pane, string>();

  for (const pane of panes.all()) {
    const record = statusRecordOf(pane);
    lastSent.set(pane, isPremature(record) ? '' : changeKeyOf(record));
    if (isPremature(record)) continue;
    if (entriesFor(pane).some(({ agent_status }) => agent_status === record.agent_status)) emit(record);
  }

  return panes.updated.on((pane) => {
    const entries = entriesFor(pane);
    if (pane.closed || entries.length === 0) return;
    const record = statusRecordOf(pane);
    if (isPremature(record)) return;
    const hasChanged = lastSent.has(pane) ? lastSent.get(pane) !== changeKeyOf(record) : record.agent !== undefined;
    lastSent.set(pane, changeKeyOf(record));
    if (hasChanged && entries.some(({ agent_status }) => !agent_status || agent_status === record.agent_status)) {
      emit(record);
    }
  });
}
