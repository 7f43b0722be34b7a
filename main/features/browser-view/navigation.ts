// What the controls around the page do: the address bar, Back, Forward, Reload and Find.
import type { Params } from '../../../protocol/methods';
import { isWebAddress } from '../../browser/address';
import type { BrowserSession } from '../../browser/session';

/** Opens an address without replacing a page that the user or an agent may be working in. */
export async function openBeside(session: BrowserSession, typed: string): Promise<void> {
  const { origin } = new URL(session.allowedAddress(typed));
  const { tabs, current_tab_id, url } = session.state;
  const onServer = tabs.filter((tab) => isWebAddress(tab.url) && new URL(tab.url).origin === origin);
  const tab = onServer.find(({ id }) => id === current_tab_id) ?? onServer[0];
  if (tab) return session.selectTab(tab.id);
  if (url && isWebAddress(url)) await session.newTab();
  await session.open(typed);
}

export async function go(session: BrowserSession, to: Params<'browser_view.go'>['to']): Promise<void> {
  const tab = session.current;
  // A browser that starts loads its pages anew.
  if (!tab) return void (await session.page());
  await tab.interrupt();
  if (to === 'stop') return;
  if (to === 'reload') return tab.cdp.tell('Page.reload');
  const { entries, currentIndex } = await tab.cdp.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + (to === 'back' ? -1 : 1)];
  if (entry) tab.cdp.tell('Page.navigateToHistoryEntry', { entryId: entry.id });
}

export async function find(
  { current }: BrowserSession,
  { text, case_sensitive, from }: Params<'browser_view.find'>,
): Promise<boolean> {
  if (!current || current.state.dialog) return false;
  const { cdp, targetId: frameId } = current;
  // The page's own world may have another `find`.
  const { executionContextId } = await cdp.send('Page.createIsolatedWorld', { frameId, worldName: 'codemux-find' });
  const { result } = await cdp.send('Runtime.callFunctionOn', {
    executionContextId,
    functionDeclaration: `(text, caseSensitive, from) => {
      if (from === 'top') getSelection().empty();
      return find(text, caseSensitive, from === 'previous', true);
    }`,
    arguments: [text, case_sensitive, from].map((value) => ({ value })),
  });
  return result.value === true;
}
