// Closing panes, tabs and workspaces, and reopening them.

import type { ResolveTarget } from '../../panes/targets';
import type { Notices } from '../../system/notices';
import type { Handlers } from '../../system/rpc/connection';
import type { ClosedList } from '../../workspaces/closed';
import type { WindowSessions } from '../../workspaces/window-sessions';
import type { Feature } from '../feature';

interface Dependencies {
  sessions: WindowSessions;
  closed: ClosedList;
  notices: Notices;
  resolve: ResolveTarget;
}

export function start({
  closed: { store, closing, reopening, retention },
  sessions,
  notices,
  resolve,
}: Dependencies): Feature {
  const handlers: Partial<Handlers> = {
    'pane.close': async (request, window) => {
      const { id } = resolve(request);
      await closing.closePane(id, sessions.layoutOf(window));
      return { pane_id: id };
    },
    'tab.close': ({ tab_id }, window) => closing.closeTab(tab_id, sessions.layoutOf(window)),
    'workspace.close': async (request, window) => {
      const notes = await closing.closeWorkspace(request, sessions.layoutOf(window));
      return { worktree: retention.worktreeOf(store.find(request.workspace_id)), ...(notes.length > 0 && { notes }) };
    },
    'closed.list': () => retention.list(),
    'closed.reopen': async (request, window) => {
      const reopened = await reopening.reopen(request, sessions.layoutOf(window));
      // With `activate` the request comes from a window, which does not print the reply, so the notes become a notice.
      if (request.activate && reopened.notes.length > 0) notices.add('info', reopened.notes.join(' '));
      return reopened;
    },
    'closed.delete': (request) => retention.delete(request),
  };

  return {
    handlers,
    window: {
      snapshot: () => ({ closed_count: store.count }),
      subscribe: (window) => [store.changed.on((data) => window.send({ event: 'closed', data }))],
    },
  };
}
