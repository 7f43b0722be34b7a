// Keeps the page's drafts in the browser, where they outlast a reload, and its other tabs see them.
import { Drafts } from '../../ui/drafts';

const PREFIX = 'codemux.draft.v1.';

export function draftsInBrowser(): Drafts {
  const drafts = new Drafts((key, _before, text) => {
    if (text) localStorage.setItem(PREFIX + key, text);
    else localStorage.removeItem(PREFIX + key);
  });
  function load(item: string | null): void {
    if (item?.startsWith(PREFIX)) drafts.show(item.slice(PREFIX.length), localStorage.getItem(item) ?? '');
  }
  const loadAll = () => Object.keys(localStorage).forEach(load);
  loadAll();
  window.addEventListener('storage', ({ key }) => load(key));
  // A phone freezes a tab in the background, and a frozen tab gets no storage events.
  document.addEventListener('visibilitychange', loadAll);
  return drafts;
}
