// One subscriber's status events.
import type { Standing, StatusSubscription } from '../../../protocol/herdr';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import { standingOf } from './records';

/** Clients alert at every `blocked` event, so a new title or detail is not a change. */
const essenceOf = ({ agent_status, status, state_change_seq, occupant }: Standing) =>
  [agent_status, status, state_change_seq, occupant].join();

/** A request that a rule may yet answer would alert for nothing. It is told once it has outlasted that. */
const isPremature = ({ agent_status, asking }: Standing) => agent_status === 'blocked' && !asking;

/** Gives back the function that unsubscribes. */
export function followStatuses(panes: Panes, wanted: StatusSubscription[], tell: (standing: Standing) => void) {
  const entriesFor = (pane: Pane) => wanted.filter(({ pane_id }) => (pane_id ?? pane.id) === pane.id);
  const told = new WeakMap<Pane, string>();

  for (const pane of panes.all()) {
    const standing = standingOf(pane);
    told.set(pane, isPremature(standing) ? '' : essenceOf(standing));
    if (isPremature(standing)) continue;
    if (entriesFor(pane).some(({ agent_status }) => agent_status === standing.agent_status)) tell(standing);
  }

  return panes.updated.on((pane) => {
    const entries = entriesFor(pane);
    if (pane.closed || entries.length === 0) return;
    const standing = standingOf(pane);
    if (isPremature(standing)) return;
    const isNews = told.has(pane) ? told.get(pane) !== essenceOf(standing) : standing.agent !== undefined;
    told.set(pane, essenceOf(standing));
    if (isNews && entries.some(({ agent_status }) => !agent_status || agent_status === standing.agent_status)) {
      tell(standing);
    }
  });
}
