// Moves an agent's session between a terminal and a chat.
import { CodemuxError } from '../../../protocol/errors';
import type { Manifests } from '../../agents/manifests';
import { type AnyPane, asTerminal } from '../../panes/kinds';
import type { Launcher } from '../../panes/launcher';
import type { Panes } from '../../panes/panes';
import { hasMovableSessions } from '../../panes/resume/movable';
import type { ResolveTarget } from '../../panes/targets';
import { needsUser } from '../../status/state';
import type { Handlers } from '../../system/rpc/connection';
import type { ClosedList } from '../../workspaces/closed';
import { activatePane, activePaneId, addPane, locate } from '../../workspaces/layout';
import type { WindowLayout, WindowSessions } from '../../workspaces/window-sessions';
import type { Feature } from '../feature';
import type { MoveParts } from './move';
import { planMoveToChat } from './to-chat';
import { planMoveToTerminal } from './to-terminal';

interface Dependencies {
  panes: Panes;
  launcher: Launcher;
  manifests: Manifests;
  sessions: WindowSessions;
  closed: ClosedList;
  resolve: ResolveTarget;
}

function refuseIfAtWork(pane: AnyPane): void {
  pane.refuseIfHeld();
  if (pane.closed) throw new CodemuxError('not_found', `${pane.id} has been closed`);
  if (needsUser(pane.state)) throw new CodemuxError('refused', `${pane.id} is waiting for you; answer it first`);
  if (pane.state.turn) throw new CodemuxError('refused', `${pane.id} is in a turn; wait for its end, or interrupt it`);
}

export function start({ panes, launcher, manifests, sessions, closed, resolve }: Dependencies): Feature {
  const moving = new Set<AnyPane>();

  function refuseIfUnmovable(pane: AnyPane): void {
    const agent = pane.kind === 'chat' ? pane.agent : (asTerminal(pane).resumable?.agent ?? pane.state.agent);
    if (!agent) throw new CodemuxError('refused', `${pane.id} has no agent's session to move`);
    if (!hasMovableSessions(manifests.find(agent))) {
      const able = manifests.all().flatMap((manifest) => (hasMovableSessions(manifest) ? manifest.agent : []));
      throw new CodemuxError('refused', `a session of ${agent} cannot be moved; those of ${able.join(', ')} can`);
    }
    if (moving.has(pane)) throw new CodemuxError('refused', `the session of ${pane.id} is being moved already`);
    refuseIfAtWork(pane);
  }

  const partsFor = ({ id, workspaceId }: AnyPane, layout: WindowLayout): MoveParts => ({
    launcher,
    manifests,
    refuseIfOpenElsewhere: panes.refuseIfOpenElsewhere,
    openBeside(content) {
      const added = layout.change((draft) => {
        const { name } = locate(draft, id).pane;
        const record = addPane(draft, workspaceId, { name, content, split: { pane_id: id, direction: 'right' } });
        if (activePaneId(draft) === id) activatePane(draft, record.id);
        return record;
      });
      return panes.get(added.id);
    },
    close: (pane) => closed.closing.closePane(pane.id, layout),
  });

  const handlers: Partial<Handlers> = {
    'pane.move_session': async (request, window) => {
      // A move can drop the options that restrict an agent.
      if (request.by_agent) throw new CodemuxError('refused', 'an agent may not move a session; ask the user');
      const pane = resolve(request);
      refuseIfUnmovable(pane);
      moving.add(pane);
      try {
        const parts = partsFor(pane, sessions.layoutOf(window));
        const to = pane.kind === 'chat' ? 'terminal' : 'chat';
        const { losses, run } = await (pane.kind === 'chat'
          ? planMoveToTerminal(pane, parts)
          : planMoveToChat(asTerminal(pane), parts));
        if (losses.length > 0 && !request.confirmed) return { to, outcome: 'unconfirmed', losses };
        // A turn may have begun while the move was planned.
        refuseIfAtWork(pane);
        panes.checkRoom();
        return { to, outcome: 'moved', pane_id: (await run()).id };
      } finally {
        moving.delete(pane);
      }
    },
  };
  return { handlers };
}
