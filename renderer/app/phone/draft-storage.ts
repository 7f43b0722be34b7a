// Keeps the page's drafts in the browser, where they outlast a reload, and its other tabs see them.
import { showDraft, storeDraftsWith } from '../../ui/drafts';

const PREFIX = 'codemux.draft.v1.';

function load(item: string | null): void {
  if (item?.startsWith(PREFIX)) showDraft(item.slice(PREFIX.length), localStorage.getItem(item) ?? '');
}

export function storeDrafts(): void {
  const loadAll = () => Object.keys(localStorage).forEach(load);
  loadAll();
  window.addEventListener('storage', ({ key }) => load(key));
  // A phone freezes a tab that is out of sight, which then hears of no change.
  document.addEventListener('visibilitychange', loadAll);
  storeDraftsWith((key, _before, text) => {
    if (text) localStorage.setItem(PREFIX + key, text);
    else localStorage.removeItem(PREFIX + key);
  });
}
