// LIVE: shows which agents use a workspace's browser, and releases the browser when they are done.
import { isDeepStrictEqual } from 'node:util';
import type { LiveBrowsersByWorkspace } from '../../../protocol/browser-live';
import type { Browsers } from '../../browser/browsers';
import type { Panes } from '../../panes/panes';
import { Emitter } from '../../system/emitter';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { BrowserViewers } from '../browser-view/viewers';
import type { Feature } from '../feature';
import { Suspensions } from './suspensions';
import { BrowserUses } from './uses';

export interface BrowserLiveService {
  /** Runs one action on the workspace's browser, for the pane that asked, or for a program outside every pane. */
  during<Value>(workspaceId: string, paneId: string | null, action: () => Promise<Value>): Promise<Value>;
  /** `live`: an agent or a script is using the browser. `detached`: it is open, and has no pane. */
  stateOf(workspaceId: string): { live: boolean; detached: boolean };
}

interface Dependencies {
  panes: Panes;
  layout: LayoutStore;
  browsers: Browsers;
  browserViewers: BrowserViewers;
}

export function start({
  panes,
  layout,
  browsers,
  browserViewers,
}: Dependencies): Feature & { browserLive: BrowserLiveService } {
  const isStopped = (id: string) => browsers.of(id).state.process === 'stopped';
  const isLive = (id: string) => uses.panesUsing(id).length > 0 && !isStopped(id);
  const isDocked = (id: string) =>
    layout.current.workspaces.some((one) => one.id === id && one.panes.some(({ kind }) => kind === 'browser'));
  const uses = new BrowserUses(panes);
  const suspensions = new Suspensions({
    // A pane in another tab may hold a form that the user has half filled.
    isUnneeded: (id) => !isStopped(id) && !isLive(id) && !isDocked(id) && !browserViewers.isWatched(id),
    suspend: (id) => void browsers.of(id).suspend(),
  });

  const changed = new Emitter<LiveBrowsersByWorkspace>();
  let shown: LiveBrowsersByWorkspace = {};
  function update(): void {
    const now: LiveBrowsersByWorkspace = {};
    for (const session of browsers.all()) {
      const id = session.workspaceId;
      suspensions.reconsider(id);
      if (isLive(id)) now[id] = { url: session.state.url, pane_ids: uses.panesUsing(id) };
    }
    if (isDeepStrictEqual(now, shown)) return;
    shown = now;
    changed.emit(now);
  }
  /** A browser that was closed, has died or did not start must not be live again when someone else starts it. */
  function releaseIfStopped(id: string): void {
    if (isStopped(id)) uses.releaseIdle(id);
  }
  function begin(workspaceId: string, paneId: string | null): () => void {
    const ends = [uses.begin(workspaceId, paneId), suspensions.begin(workspaceId)];
    return () => {
      for (const end of ends) end();
      releaseIfStopped(workspaceId);
    };
  }
  for (const event of [uses.changed, browsers.changed, browserViewers.watchedChanged, layout.changed]) event.on(update);
  browsers.changed.on(({ workspaceId }) => releaseIfStopped(workspaceId));
  browsers.usedByEndpoint.on(({ workspaceId, terminalId }) => {
    const end = begin(workspaceId, panes.byTerminal(terminalId ?? undefined)?.id ?? null);
    end();
  });

  return {
    browserLive: {
      async during(workspaceId, paneId, action) {
        const end = begin(workspaceId, paneId);
        try {
          return await action();
        } finally {
          end();
        }
      },
      stateOf: (id) => ({ live: isLive(id), detached: browsers.of(id).state.open && !isDocked(id) }),
    },
    window: {
      snapshot: () => ({ live_browsers: shown }),
      subscribe: (window) => [changed.on((data) => window.send({ event: 'live_browsers', data }))],
    },
  };
}
