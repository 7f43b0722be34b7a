// Which windows show which workspace's browser. A browser that none of them shows has no stream.
import type { PageInput } from '../../../protocol/browser-view';
import type { Params } from '../../../protocol/methods';
import type { Browsers } from '../../browser/browsers';
import { Emitter } from '../../system/emitter';
import type { Connection } from '../../system/rpc/connection';
import type { Presence } from '../attention/presence';
import { PageStream } from './page-stream';
import { Viewer } from './viewer';

export class BrowserViewers {
  /** The id of a workspace for which `isWatched` has changed. */
  readonly watchedChanged = new Emitter<string>();
  private viewers: Viewer[] = [];
  private readonly streams = new Map<string, PageStream>();

  constructor(
    private readonly browsers: Pick<Browsers, 'of'>,
    private readonly presence: Pick<Presence, 'isHidden' | 'hiddenChanged'>,
  ) {
    presence.hiddenChanged.on(() => this.update());
  }

  /** Whether a window that is not hidden has the workspace's page on screen. */
  isWatched(workspaceId: string): boolean {
    return this.streams.has(workspaceId);
  }

  find(window: Connection, id: string): Viewer | undefined {
    return this.viewers.find((viewer) => viewer.window === window && viewer.id === id);
  }

  attach(window: Connection, { workspace_id, view_id, room }: Params<'browser_view.attach'>): void {
    const known = this.find(window, view_id);
    const viewer = known?.workspaceId === workspace_id ? known : new Viewer(view_id, window, workspace_id);
    viewer.room = room;
    this.viewers = [...this.viewers.filter((other) => other !== known), viewer];
    this.update();
    if (room && !this.presence.isHidden(window)) this.streams.get(workspace_id)?.lead(viewer);
  }

  remove(isGone: (viewer: Viewer) => boolean): void {
    this.viewers = this.viewers.filter((viewer) => !isGone(viewer));
    this.update();
  }

  send(viewer: Viewer, input: PageInput): void {
    this.streams.get(viewer.workspaceId)?.send(viewer, input);
  }

  private update(): void {
    const visible = this.viewers.filter(({ window }) => !this.presence.isHidden(window));
    for (const id of new Set([...this.streams.keys(), ...visible.map(({ workspaceId }) => workspaceId)])) {
      const viewers = visible.filter(({ workspaceId }) => workspaceId === id);
      const wasWatched = this.isWatched(id);
      const stream = this.streams.get(id) ?? new PageStream(this.browsers.of(id));
      if (viewers.length > 0) {
        this.streams.set(id, stream);
        stream.setViewers(viewers);
      } else {
        this.streams.delete(id);
        stream.stop();
      }
      if (wasWatched !== this.isWatched(id)) this.watchedChanged.emit(id);
    }
  }
}
