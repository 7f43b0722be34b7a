// A row of `codemux pane list`. Every row has the same fields, whatever the pane's kind.
import type { PaneListing } from '../../../protocol/listings';
import type { AnyPane } from '../../panes/kinds';

export function listingOf(pane: AnyPane, tab_id: string): PaneListing {
  const view = pane.view();
  const { id: pane_id, workspace_id, terminal_id, name, cwd, title, status } = view;
  // A chat always counts as busy, because its agent occupies the pane the whole time.
  const {
    process = null,
    busy = view.kind === 'chat',
    ended = null,
    resume = null,
  } = view.kind === 'terminal' ? view : {};
  const chat = view.kind === 'chat' ? { agent: view.agent, label: view.label } : null;
  return {
    ...{ pane_id, tab_id, workspace_id, terminal_id, name, cwd, title, process, busy, ended, resume, chat },
    ...{ kind: view.kind, status: status.status, agent: status.agent, pid: pane.pid },
  };
}
