// Keeps the window's drafts in the core, where they outlast a reload and a restart, and other windows see them.
import { draftKey, showDraft, storeDraftsWith, useDrafts } from '../../ui/drafts';
import { core, onEvent } from './connection';
import { PendingEdits } from './pending-edits';

/** No window is told a secret, so one that is being typed stays in this window's memory. */
const isSecret = (key: string) => key.startsWith(draftKey('secret', ''));

export function syncDrafts(): void {
  const pending = new PendingEdits<{ text: string }>('drafts', {
    save: (key, { text }, base) => core.call('draft.save', { key, text, base }),
    merged: (key, { text }) => showDraft(key, text),
  });

  storeDraftsWith((key, before, text) => {
    if (isSecret(key)) return;
    pending.record(key, before, { text });
    // A draft that has been used must not come back after a crash.
    if (!text) pending.flush();
  });
  onEvent('draft', ({ key, text }) => pending.get(key) || showDraft(key, text));
  onEvent('attached', async () => {
    const stored = await core.call('draft.list', {}).catch(() => null);
    if (!stored) return;
    const keys = new Set([
      ...Object.keys({ ...useDrafts.getState().texts, ...stored }),
      ...pending.entries().map(([key]) => key),
    ]);
    for (const key of keys) if (!isSecret(key)) showDraft(key, pending.get(key)?.text ?? stored[key] ?? '');
  });
}
