import type { Services } from '../../app/services';
import type { Handlers } from '../../system/rpc/connection';

export function closedHandlers({ closed: { store, closing, reopening, retention }, notices, resolve }: Services) {
  return {
    'pane.close': async (request) => {
      const { id } = resolve(request);
      await closing.closePane(id);
      return { pane_id: id };
    },
    'tab.close': ({ tab_id }) => closing.closeTab(tab_id),
    'workspace.close': async (request) => {
      await closing.closeWorkspace(request);
      return { worktree: retention.worktreeOf(store.find(request.workspace_id)) };
    },
    'closed.list': () => retention.list(),
    'closed.reopen': async (request) => {
      const reopened = await reopening.reopen(request);
      // The user is in the window then, where the answer is not printed.
      if (request.activate && reopened.notes.length > 0) notices.add('info', reopened.notes.join(' '));
      return reopened;
    },
    'closed.delete': (request) => retention.delete(request),
  } satisfies Partial<Handlers>;
}
