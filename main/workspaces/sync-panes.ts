import type { Panes } from '../panes/panes';
import type { LayoutStore } from './layout-store';

/** Keeps one open pane for each pane of the layout. Call it before anything else listens to the layout. */
export function syncPanes(layout: LayoutStore, panes: Panes): void {
  const sync = () => panes.sync(layout.current.workspaces);
  layout.changed.on(sync);
  sync();
}
