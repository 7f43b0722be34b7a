// Finds the pane that a command's TARGET means.
import { pickTarget } from '../../protocol/bus';
import { CodemuxError } from '../../protocol/errors';
import type { BusEntry } from '../../protocol/status';
import type { Manifests } from '../agents/manifests';
import { namedEntryOf } from './bus-entry';
import type { AnyPane } from './kinds';
import type { Panes } from './panes';

/** The `caller` of a command that has a pane's variables, but cannot be proven to run in any pane. */
export const UNPLACED = 'unplaced';

export interface Targeted {
  target?: string;
  caller?: string;
}

/** Finds the pane that a request means, or throws. */
export type ResolveTarget = (request: Targeted) => AnyPane;

interface Parts {
  panes: Panes;
  manifests: Manifests;
  /** The agents outside the panes. */
  elsewhere(): BusEntry[];
}

export function resolveTarget({ target, caller }: Targeted, { panes, manifests, elsewhere }: Parts): AnyPane {
  if (target === undefined) {
    const own = panes.byCaller(caller);
    if (own) return own;
    throw new CodemuxError(
      'not_found',
      `${caller === UNPLACED ? 'a shared daemon or a multiplexer hides which pane this is' : 'this is not a Codemux pane'}, so name the one you mean`,
      { cli: 'see codemux pane list' },
    );
  }
  const exact = panes.find(target) ?? panes.byTerminal(target);
  if (exact) return exact;
  const entries = panes.all().map(namedEntryOf);
  const isPanes = entries.some(({ key, name, agent }) => [key, name, agent].includes(target));
  if (!isPanes && elsewhere().some(({ key }) => key === target)) {
    throw new CodemuxError(
      'not_found',
      `"${target}" runs outside Codemux's panes; use status, explain, wait, watch or seen`,
    );
  }
  return panes.get(pickTarget(target, entries, (kind) => manifests.kindOf(kind)).pane_id);
}
