// Text that was typed and not yet used, by the field that it is for. It is kept here because fields come and go.
// The window stores it in the core (`core/draft-sync.ts`), and the phone's page in its browser.
import { create } from 'zustand';

export type DraftKind = 'answer' | 'prompt' | 'name' | 'setting' | 'secret' | 'new-workspace';

export const draftKey = (kind: DraftKind, id: string): string => `${kind}:${id}`;

interface Drafts {
  /** A field that is not listed has no draft. */
  texts: Record<string, string>;
  /** The keys of those that are on their way to the core. */
  sending: string[];
}

export const useDrafts = create<Drafts>(() => ({ texts: {}, sending: [] }));

let store = (_key: string, _before: string, _text: string): void => {};

/** Names the function that stores the user's edits. */
export function storeDraftsWith(save: typeof store): void {
  store = save;
}

/** An edit by the user. The empty text removes the draft. */
export function setDraft(key: string, text: string): void {
  const before = useDrafts.getState().texts[key] ?? '';
  if (text === before) return;
  showDraft(key, text);
  store(key, before, text);
}

/** For a text that comes from storage. */
export function showDraft(key: string, text: string): void {
  useDrafts.setState(({ texts: { [key]: _, ...others } }) => ({ texts: text ? { ...others, [key]: text } : others }));
}

export function useDraft(kind: DraftKind, id: string): [string, (text: string) => void] {
  const key = draftKey(kind, id);
  return [useDrafts(({ texts }) => texts[key] ?? ''), (text) => setDraft(key, text)];
}

/** Removes the draft once `send` says that it has arrived, unless it was edited meanwhile. */
export async function sendDraft(key: string, send: () => Promise<boolean>): Promise<void> {
  const sent = useDrafts.getState().texts[key];
  useDrafts.setState(({ sending }) => ({ sending: [...sending, key] }));
  try {
    if ((await send()) && useDrafts.getState().texts[key] === sent) setDraft(key, '');
  } finally {
    useDrafts.setState(({ sending }) => ({ sending: sending.filter((other) => other !== key) }));
  }
}
