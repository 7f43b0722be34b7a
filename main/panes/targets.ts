// Which pane a command means.
import { pickTarget } from '../../protocol/bus';
import { parseCaller } from '../../protocol/caller';
import { CodemuxError } from '../../protocol/errors';
import type { Manifests } from '../agents/manifests';
import { namedEntryOf } from './bus';
import type { Pane } from './pane';
import type { Panes } from './panes';

export interface Targeted {
  target?: string;
  caller?: string;
}

export function resolveTarget({ target, caller }: Targeted, panes: Panes, manifests: Manifests): Pane {
  if (target === undefined) {
    const own = panes.byCaller(caller);
    if (own) return own;
    throw new CodemuxError(
      'not_found',
      `${panes.byTerminal(parseCaller(caller).terminalId) ? 'a shared daemon hides which pane this is' : 'this is not a Codemux pane'}, so name the one you mean; see codemux pane list`,
    );
  }
  const exact = panes.find(target) ?? panes.byTerminal(target);
  if (exact) return exact;
  return panes.get(pickTarget(target, panes.all().map(namedEntryOf), (kind) => manifests.kindOf(kind)).pane_id);
}
