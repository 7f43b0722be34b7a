import type { HistoryHit } from '../../../protocol/history';
import { closePage } from '../../ui/state';
import type { Machine } from '../machine/machine';
import { focusActivePane } from '../navigation/visible-panes';

/** A session whose options cannot all be repeated does not start. Its pane then says so, and offers Resume anyway. */
export async function resume(machine: Machine, { pane_id, session }: HistoryHit): Promise<void> {
  if (!(await machine.act('history.resume', { pane_id, session, activate: true }))) return;
  closePage();
  focusActivePane();
}
