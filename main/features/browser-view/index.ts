// Shows each workspace's browser in windows, and carries the user's input to its page.
import { hostname } from 'node:os';
import { CodemuxError } from '../../../protocol/errors';
import { isWebAddress } from '../../browser/address';
import type { Browsers } from '../../browser/browsers';
import type { Panes } from '../../panes/panes';
import type { Notices } from '../../system/notices';
import type { Handlers } from '../../system/rpc/connection';
import { perConnection } from '../../system/rpc/per-connection';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { WindowSessions } from '../../workspaces/window-sessions';
import type { Presence } from '../attention/presence';
import type { Feature } from '../feature';
import { redirectTo } from '../ports/address';
import { find, go, openBeside } from './navigation';
import { showBrowserPane } from './show';
import { BrowserViewers } from './viewers';

interface Dependencies {
  browsers: Browsers;
  layout: LayoutStore;
  sessions: WindowSessions;
  panes: Panes;
  notices: Notices;
  presence: Presence;
}

export function start(deps: Dependencies): Feature & { browserViewers: BrowserViewers } {
  const { browsers, layout, sessions, panes, notices, presence } = deps;
  const viewers = new BrowserViewers(browsers, presence);
  const sessionOf = ({ workspace_id }: { workspace_id: string }) =>
    browsers.of(workspaceIn(layout.current, workspace_id).id);
  const removeOnClose = perConnection((window) =>
    window.onClose(() => viewers.remove((viewer) => viewer.window === window)),
  );

  const handlers: Partial<Handlers> = {
    'browser_view.show': (request, window) => ({ pane_id: showBrowserPane(request, sessions.layoutOf(window), panes) }),
    'browser_view.attach': (request, window) => {
      workspaceIn(layout.current, request.workspace_id);
      removeOnClose(window);
      viewers.attach(window, request);
    },
    'browser_view.detach': ({ view_id }, window) =>
      viewers.remove((viewer) => viewer.window === window && viewer.id === view_id),
    'browser_view.ack': ({ view_id }, window) => viewers.find(window, view_id)?.acknowledge(),
    'browser_view.input': ({ view_id, input }, window) => {
      const viewer = viewers.find(window, view_id);
      if (viewer) viewers.send(viewer, input);
    },
    'browser_view.stage': (part, window) => {
      const viewer = viewers.find(window, part.view_id);
      if (!viewer) throw new CodemuxError('not_found', 'the page was left before it had the files; choose them again');
      viewer.staged.add(part);
    },

    'browser_view.open': async (request) => {
      const session = sessionOf(request);
      await (request.keep_tabs ? openBeside(session, request.url) : session.open(request.url));
    },
    'browser_view.go': (request) => go(sessionOf(request), request.to),
    'browser_view.new_tab': async (request) => void (await sessionOf(request).newTab()),
    'browser_view.select_tab': (request) => sessionOf(request).selectTab(request.tab_id),
    'browser_view.close_tab': (request) => sessionOf(request).closeTab(request.tab_id),
    'browser_view.viewport': (request) => sessionOf(request).setViewport(request.viewport),
    // Another window, or an agent, may have answered first.
    'browser_view.answer_dialog': ({ accept, text, ...request }) =>
      sessionOf(request)
        .current?.answerDialog(accept, text)
        .catch(() => {}),
    'browser_view.find': async (request) => ({ found: await find(sessionOf(request), request) }),
    'browser_view.console': (request) => {
      const session = sessionOf(request);
      return session.console.of(session.state.current_tab_id);
    },
    'browser_view.redirect': async (request) => {
      const { url } = sessionOf(request).state;
      if (!url || !isWebAddress(url)) throw new CodemuxError('not_found', 'no web page is open');
      const advice = `Your browser did not reach ${new URL(url).host}, which is on ${hostname()}. From another computer, forward that port with ssh first.`;
      return { url: await redirectTo(url, () => notices.add('info', advice)) };
    },
  };

  return { browserViewers: viewers, handlers, stop: () => viewers.remove(() => true) };
}
