// Which pane a command means. It never guesses: several matches are refused, and listed.
import { parseCaller } from '../../protocol/caller';
import { CodemuxError } from '../../protocol/errors';
import type { Manifests } from '../agents/manifests';
import { keyOf } from './bus';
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
  const kind = manifests.find(target)?.agent ?? target;
  const tests: ((pane: Pane) => boolean)[] = [
    (pane) => keyOf(pane) === target,
    (pane) => pane.name?.toLowerCase() === target.toLowerCase(),
    (pane) => pane.view().status.agent === kind,
  ];
  const matches = tests.map((test) => panes.all().filter(test)).find((found) => found.length > 0) ?? [];
  const [only, ...others] = matches;
  if (!only) throw new CodemuxError('not_found', `no pane, name or agent matches "${target}"; see codemux pane list`);
  if (others.length === 0) return only;
  const listed = matches.map((pane) => `${pane.id} (${pane.state.shown.status})`).join(', ');
  throw new CodemuxError('ambiguous', `"${target}" matches ${listed}; give one pane id`);
}
