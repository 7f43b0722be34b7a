// Opens or reveals a workspace's browser pane.
import type { Params } from '../../../protocol/methods';
import type { Panes } from '../../panes/panes';
import { activatePane, activeTabOf, addPane, workspaceIn } from '../../workspaces/layout';
import type { WindowLayout } from '../../workspaces/window-sessions';

/** Returns the pane's id. */
export function showBrowserPane(
  { workspace_id, split, beside }: Params<'browser_view.show'>,
  layout: WindowLayout,
  panes: Panes,
): string {
  const workspace = workspaceIn(layout.current, workspace_id);
  const existing = workspace.panes.find(({ kind }) => kind === 'browser');
  if (existing) {
    layout.changeEvenIfUnsaved((draft) => activatePane(draft, existing.id));
    return existing.id;
  }
  panes.checkRoom();
  const besideId = workspace.panes.find(({ id }) => id === beside)?.id ?? activeTabOf(workspace)?.active_pane_id;
  return layout.change((draft) => {
    const { id } = addPane(draft, workspace_id, {
      name: null,
      content: { kind: 'browser' },
      split: split && besideId ? { pane_id: besideId, direction: split } : undefined,
    });
    activatePane(draft, id);
    return id;
  });
}
