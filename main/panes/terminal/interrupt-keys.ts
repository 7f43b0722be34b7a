import { CodemuxError } from '../../../protocol/errors';
import type { Manifest } from '../../agents/manifests';
import type { PaneState } from '../../status/state';

/**
 * The keys that interrupt the agent's turn. Throws outside a turn, because at an agent's prompt the same keys open its
 * history, or quit it.
 */
export function interruptKeys(paneId: string, state: PaneState, manifest: Manifest | undefined): string[] {
  if (state.shown.status !== 'working') throw new CodemuxError('agent_not_ready', `${paneId} is not working any more`);
  const [keys] = manifest?.interrupt_keys ?? [];
  if (!keys) throw new CodemuxError('refused', `Codemux knows no key that interrupts what runs in ${paneId}`);
  return keys.split(' ');
}
