import type { Params } from '../../../protocol/methods';
import type { Machine } from '../machine/machine';
import { show } from '../navigation/navigation';

/** Goes to the workspace's browser pane, and opens one if there is none. */
export const showBrowser = (machine: Machine, where: Params<'browser_view.show'>): Promise<void> =>
  show(machine.act('browser_view.show', where));
