// Brings a conversation from the history back into a pane.
import { CodemuxError } from '../../../protocol/errors';
import type { Resumed } from '../../../protocol/history';
import { type AnyPane, asTerminal } from '../../panes/kinds';
import type { Panes } from '../../panes/panes';
import { omissionsOf, type Resumable } from '../../panes/resume/resumable';
import { runningInPanes } from '../../panes/running';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import type { Notices } from '../../system/notices';
import type { ClosedList } from '../../workspaces/closed';
import type { WindowLayout } from '../../workspaces/window-sessions';
import type { Workspaces } from '../../workspaces/workspaces';
import type { LiveBus } from '../bus/live-bus';
import type { Catalog } from './catalog';
import type { Conversation } from './conversation';

export interface ResumeParts {
  panes: Panes;
  workspaces: Workspaces;
  closed: ClosedList;
  bus: LiveBus;
  notices: Notices;
}

/** The pane in which the conversation is open. */
export const paneWith = ({ source: { session, isChat }, place }: Conversation, panes: Panes): AnyPane | undefined =>
  (session ? panes.withSession(session) : undefined) ?? (isChat ? panes.find(place.paneId) : undefined);

/** Whether the session can start in this pane without ending a program, or replacing the offer of another session. */
async function isFreeFor(pane: TerminalPane, session: string): Promise<boolean> {
  if (pane.isHeld || pane.state.agent !== null) return false;
  return (pane.resumable?.session ?? session) === session && (await runningInPanes([pane])).length === 0;
}

/** Starts the session on offer, unless the user must first agree to what it would lack. */
async function resumeIn(pane: TerminalPane, resumable: Resumable, panes: Panes): Promise<Resumed> {
  pane.offerResume(resumable);
  // After a reboot, each pane that offers the session may resume it.
  for (const other of panes.terminals())
    if (other !== pane && other.resumable?.session === resumable.session) other.declineResume();
  const omitted = omissionsOf(resumable);
  if (omitted.length === 0) await pane.resume();
  return { pane_id: pane.id, omitted };
}

export async function resume(
  conversation: Conversation,
  layout: WindowLayout,
  { panes, workspaces, closed, bus, notices, catalog }: ResumeParts & { catalog: Catalog },
): Promise<Resumed> {
  const open = paneWith(conversation, panes);
  if (open) return { pane_id: open.id, omitted: [] };
  const { place, source, session } = conversation;
  if (
    session &&
    bus.elsewhere().some(({ key, transcript }) => key.endsWith(session) || transcript === source.transcript)
  )
    throw new CodemuxError('refused', 'that session is running outside Codemux’s panes; see Elsewhere in the sidebar');
  if (session && !source.resumable)
    throw new CodemuxError(
      'refused',
      `${source.agent} ran that session without its interface, so it cannot be resumed`,
    );

  const offering = panes.terminals().find(({ resumable }) => resumable?.session === source.session);
  const offer = offering?.resumable;
  if (offer && (await isFreeFor(offering, offer.session))) return resumeIn(offering, offer, panes);

  if (place.isClosed) {
    const { notes } = await closed.reopening.reopen({ id: place.paneId }, layout);
    if (notes.length > 0) notices.add('info', notes.join(' '));
  }
  // A worktree may have come back in another folder.
  const { resumable } = catalog.get(place.paneId, session).source;
  if (!resumable) return { pane_id: place.paneId, omitted: [] };
  const own = asTerminal(panes.get(place.paneId));
  if (await isFreeFor(own, resumable.session)) return resumeIn(own, resumable, panes);
  const { pane_id } = await workspaces.createPane({ workspace_id: place.workspaceId }, layout);
  return resumeIn(asTerminal(panes.get(pane_id)), resumable, panes);
}
