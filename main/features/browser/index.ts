// A workspace's browser as a whole: its status, closing it, its endpoint, and ending it with its workspace.
import { CodemuxError, messageOf } from '../../../protocol/errors';
import type { Browsers } from '../../browser/browsers';
import type { Panes } from '../../panes/panes';
import type { Notices } from '../../system/notices';
import type { ClosedList } from '../../workspaces/closed';
import type { LayoutStore } from '../../workspaces/layout-store';
import { workspaceOf } from '../../workspaces/workspace-of';
import type { BrowserLiveService } from '../browser-live';
import type { BrowserViewers } from '../browser-view/viewers';
import type { Feature } from '../feature';

interface Dependencies {
  browsers: Browsers;
  layout: LayoutStore;
  panes: Panes;
  closed: ClosedList;
  notices: Notices;
  browserLive: BrowserLiveService;
  browserViewers: BrowserViewers;
}

export function start(deps: Dependencies): Feature {
  const { browsers, layout, panes, closed, notices } = deps;
  const openIds = () => layout.current.workspaces.map(({ id }) => id);

  function deleteForgotten(): void {
    const kept = [...openIds(), ...closed.store.ids()];
    browsers.endpoint.keepOnly(kept);
    for (const id of browsers.storedIds().filter((id) => !kept.includes(id))) {
      browsers
        .delete(id)
        .catch((error) => notices.add('error', `Could not delete ${id}'s browser: ${messageOf(error)}`));
    }
  }
  deleteForgotten();
  closed.store.changed.on(({ removed }) => removed && deleteForgotten());
  layout.changed.on(() => {
    for (const session of browsers.all()) if (!openIds().includes(session.workspaceId)) void session.suspend();
  });

  return {
    handlers: {
      'browser.status': (request) => {
        const { id } = workspaceOf(deps, request);
        const { open, url } = browsers.of(id).state;
        return { open, url, ...deps.browserLive.stateOf(id) };
      },
      'browser.close': (request) => {
        const { id } = workspaceOf(deps, request);
        if (!deps.browserViewers.isWatched(id)) return browsers.of(id).close();
        throw new CodemuxError('refused', 'the user is watching this browser, so it stays open');
      },
      'browser.endpoint': async (request) => {
        const { id } = workspaceOf(deps, request);
        return { url: await browsers.endpoint.addressFor(id, panes.byCaller(request.caller)?.terminalId) };
      },
    },
  };
}
