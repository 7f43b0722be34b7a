// Keeps the window's drafts in the core, where they outlast a reload and a restart, and other windows see them.
import { Drafts, draftKey } from '../../ui/drafts';
import { perMachine } from './machine';
import { PendingEdits } from './pending-edits';

/** The core never sends a secret to a window, so a secret's draft stays in this window's memory. */
const isSecret = (key: string) => key.startsWith(draftKey('secret', ''));

export const draftsOf = perMachine((machine) => {
  const drafts = new Drafts((key, before, text) => {
    if (isSecret(key)) return;
    pending.record(key, before, { text });
    // A draft that has been used must not come back after a crash.
    if (!text) pending.flush();
  });
  const pending = new PendingEdits<{ text: string }>(machine, 'drafts', {
    save: (key, { text }, base) => machine.client.call('draft.save', { key, text, base }),
    merged: (key, { text }) => drafts.show(key, text),
  });
  machine.on('draft', ({ key, text }) => pending.get(key) || drafts.show(key, text));
  machine.on('attached', async () => {
    const stored = await machine.client.call('draft.list', {}).catch(() => null);
    if (!stored) return;
    const keys = new Set([
      ...Object.keys({ ...drafts.store.getState().texts, ...stored }),
      ...pending.entries().map(([key]) => key),
    ]);
    for (const key of keys) if (!isSecret(key)) drafts.show(key, pending.get(key)?.text ?? stored[key] ?? '');
  });
  return drafts;
});
