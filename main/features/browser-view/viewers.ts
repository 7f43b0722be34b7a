// Which windows show which workspace's browser, in a pane or in a peek.
import { Emitter } from '../../system/emitter';
import type { Connection } from '../../system/rpc/connection';
import type { Presence } from '../attention/presence';

export interface Viewer {
  id: string;
  window: Connection;
  workspaceId: string;
}

export class BrowserViewers {
  /** The id of a workspace for which `isWatched` has changed. */
  readonly watchedChanged = new Emitter<string>();
  private readonly viewers = new Set<Viewer>();
  private watched = new Set<string>();

  constructor(private readonly presence: Pick<Presence, 'isHidden' | 'hiddenChanged'>) {
    presence.hiddenChanged.on(() => this.update());
  }

  /** Whether a window that is not hidden has the workspace's page on screen. */
  isWatched(workspaceId: string): boolean {
    return this.watched.has(workspaceId);
  }

  add(viewer: Viewer): void {
    this.viewers.add(viewer);
    this.update();
  }

  /** Without an id, removes all of the window's viewers. */
  remove(window: Connection, id?: string): void {
    for (const viewer of this.viewers)
      if (viewer.window === window && (id === undefined || viewer.id === id)) this.viewers.delete(viewer);
    this.update();
  }

  private update(): void {
    const before = this.watched;
    const visible = [...this.viewers].filter(({ window }) => !this.presence.isHidden(window));
    this.watched = new Set(visible.map(({ workspaceId }) => workspaceId));
    for (const id of new Set([...before, ...this.watched]))
      if (before.has(id) !== this.watched.has(id)) this.watchedChanged.emit(id);
  }
}
