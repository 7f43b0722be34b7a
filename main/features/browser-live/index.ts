// LIVE: shows which agents use a workspace's browser, and releases the browser when they are done.
import type { LiveBrowsersByWorkspace } from '../../../protocol/browser-live';
import type { Panes } from '../../panes/panes';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Feature } from '../feature';
import { BrowserUses } from './uses';

export interface BrowserLiveService {
  /** Runs one action on the workspace's browser, for the pane that asked, or for a program outside every pane. */
  during<Value>(workspaceId: string, paneId: string | null, action: () => Promise<Value>): Promise<Value>;
  /** `live`: an agent or a script is using the browser. `detached`: the workspace has no browser pane. */
  stateOf(workspaceId: string): { live: boolean; detached: boolean };
}

interface Dependencies {
  panes: Panes;
  layout: LayoutStore;
}

export function start({ panes }: Dependencies): Feature & { browserLive: BrowserLiveService } {
  const uses = new BrowserUses(panes);
  const isDetached = (id: string) =>
    !panes.all().some((pane) => pane.workspaceId === id && pane.kind === 'browser');
  const view = (): LiveBrowsersByWorkspace =>
    Object.fromEntries(uses.workspaces().map((id) => [id, { url: null, pane_ids: uses.panesUsing(id) }]));

  return {
    browserLive: {
      during: (workspaceId, paneId, action) => {
        const end = uses.begin(workspaceId, paneId);
        return action().finally(end);
      },
      stateOf: (id) => ({ live: uses.panesUsing(id).length > 0, detached: isDetached(id) }),
    },
    window: {
      snapshot: () => ({ live_browsers: view() }),
      subscribe: (window) => [uses.changed.on(() => window.send({ event: 'live_browsers', data: view() }))],
    },
  };
}
