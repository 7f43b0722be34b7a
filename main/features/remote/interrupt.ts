import { CodemuxError } from '../../../protocol/errors';
import type { Pane } from '../../panes/pane';

/** Only in a turn: at an agent's prompt the same keys open its history, or quit it. */
export function interruptKeys({ id, state, tracker }: Pane): string[] {
  if (state.shown.status !== 'working') throw new CodemuxError('agent_not_ready', `${id} is not working any more`);
  const [keys] = tracker.manifest?.interrupt_keys ?? [];
  if (!keys) throw new CodemuxError('refused', `Codemux knows no key that interrupts what runs in ${id}`);
  return keys.split(' ');
}
