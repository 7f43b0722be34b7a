// The methods with which agents and scripts read and drive a workspace's browser.
import path from 'node:path';
import type { NetworkEntry } from '../../../protocol/browser';
import type { ListedTab } from '../../../protocol/browser-actions';
import { CodemuxError } from '../../../protocol/errors';
import { counted } from '../../../protocol/text';
import type { Browsers } from '../../browser/browsers';
import type { BrowserSession } from '../../browser/session';
import type { Panes } from '../../panes/panes';
import type { Connection } from '../../system/rpc/connection';
import type { LayoutStore } from '../../workspaces/layout-store';
import { workspaceOf } from '../../workspaces/workspace-of';
import type { BrowserLiveService } from '../browser-live';
import type { Feature } from '../feature';
import { PageActions } from './page-actions';
import type { Call } from './waiting';

interface Dependencies {
  browsers: Browsers;
  browserLive: BrowserLiveService;
  layout: LayoutStore;
  panes: Panes;
  distFolder: string;
}

type Request = Parameters<typeof workspaceOf>[1] & { timeout_ms?: number };

const hasFailed = ({ error, status }: NetworkEntry) => error !== null || (status ?? 0) >= 400;

async function listTabs(session: BrowserSession, select: number | undefined): Promise<ListedTab[]> {
  if (select) {
    const { tabs } = session.state;
    const tab = tabs[select - 1];
    if (!tab)
      throw new CodemuxError('not_found', `there is no tab ${select}; the browser has ${counted(tabs.length, 'tab')}`);
    await session.selectTab(tab.id);
  }
  const { tabs, current_tab_id } = session.state;
  return tabs.map(({ id, url, title }, index) => ({ number: index + 1, url, title, current: id === current_tab_id }));
}

export function start(deps: Dependencies): Feature {
  const { browsers, browserLive, panes, distFolder } = deps;
  const pages = new WeakMap<BrowserSession, PageActions>();

  /** Makes a handler that counts as a use of the workspace's browser by the caller's pane. */
  const using =
    <Params extends Request, Value>(action: (page: PageActions, params: Params, call: Call) => Promise<Value>) =>
    (params: Params, { signal }: Connection): Promise<Value> => {
      const { id } = workspaceOf(deps, params);
      const session = browsers.of(id);
      const page = pages.get(session) ?? new PageActions(session, path.join(distFolder, 'browser-driver.cjs'));
      pages.set(session, page);
      const paneId = panes.byCaller(params.caller)?.id ?? null;
      return browserLive.during(id, paneId, () => action(page, params, { timeoutMs: params.timeout_ms, signal }));
    };

  return {
    handlers: {
      'browser.open': using((page, { url }, call) => page.open(url, call)),
      'browser.snapshot': using((page, _, call) => page.snapshot(call)),
      'browser.click': using((page, { ref }, call) => page.click(ref, call)),
      'browser.fill': using((page, { ref, text }, call) => page.fill(ref, text, call)),
      'browser.select': using((page, { ref, options }, call) => page.select(ref, options, call)),
      'browser.press': using((page, { key }, call) => page.press(key, call)),
      'browser.wait': using((page, params, call) => page.wait(params, call)),
      'browser.screenshot': using((page, params, call) => page.screenshot(params, call)),
      'browser.eval': using((page, { script }, call) => page.evaluate(script, call)),
      'browser.dialog': using((page, { accept, text }, call) => page.answerDialog(accept, text, call)),
      'browser.console': using(async (page, { errors }, call) =>
        page.session.console.of(await page.recordedTab(call)).filter(({ level }) => !errors || level === 'error'),
      ),
      'browser.network': using(async (page, { failed }, call) =>
        page.session.network.of(await page.recordedTab(call)).filter((entry) => !failed || hasFailed(entry)),
      ),
      'browser.tabs': using(({ session }, { select }) => listTabs(session, select)),
      'browser.viewport': using(async ({ session }, { size }) => {
        if (size !== undefined) session.setViewport(size);
        const { width, height } = session.metrics;
        return { width, height, fixed: session.state.viewport !== null };
      }),
    },
  };
}
