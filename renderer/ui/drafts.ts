// Drafts: text that was typed and not yet used, keyed by the field that it is for. Drafts are kept outside the fields,
// because fields are mounted and unmounted. The window saves drafts in the core (`draft-sync.ts`), and the phone's page
// saves them in its browser.
import { createContext, useContext } from 'react';
import { createStore, useStore } from 'zustand';

export type DraftKind = 'answer' | 'prompt' | 'name' | 'setting' | 'secret' | 'new-workspace' | 'landing' | 'pointing';

export const draftKey = (kind: DraftKind, id: string): string => `${kind}:${id}`;

interface DraftsState {
  /** A field that is not listed has no draft. */
  texts: Record<string, string>;
  /** The keys of the drafts that are being sent to the core. */
  sending: string[];
  /** The choices that are ticked, by question id. They are not saved. */
  ticked: Record<string, string[]>;
}

export class Drafts {
  readonly store = createStore<DraftsState>(() => ({ texts: {}, sending: [], ticked: {} }));

  /** `save` stores each edit that the user makes. */
  constructor(private readonly save: (key: string, before: string, text: string) => void) {}

  get(key: string): string | undefined {
    return this.store.getState().texts[key];
  }

  /** Records an edit by the user. The empty text removes the draft. */
  set(key: string, text: string): void {
    const before = this.get(key) ?? '';
    if (text === before) return;
    this.show(key, text);
    this.save(key, before, text);
  }

  /** Shows a text that comes from storage, without saving it again. */
  show(key: string, text: string): void {
    this.store.setState(({ texts: { [key]: _, ...others } }) => ({
      texts: text ? { ...others, [key]: text } : others,
    }));
  }

  /** Removes the draft once `deliver` reports success, unless the draft was edited meanwhile. */
  async send(key: string, deliver: () => Promise<boolean>): Promise<void> {
    const sent = this.get(key);
    this.store.setState(({ sending }) => ({ sending: [...sending, key] }));
    try {
      if ((await deliver()) && this.get(key) === sent) this.set(key, '');
    } finally {
      this.store.setState(({ sending }) => ({ sending: sending.filter((other) => other !== key) }));
    }
  }
}

export const DraftsContext = createContext<Drafts | null>(null);

export function useDrafts(): Drafts {
  const drafts = useContext(DraftsContext);
  if (!drafts) throw new Error('useDrafts was called outside a DraftsContext.');
  return drafts;
}

export function useDraft(kind: DraftKind, id: string): [string, (text: string) => void] {
  const drafts = useDrafts();
  const key = draftKey(kind, id);
  return [useStore(drafts.store, ({ texts }) => texts[key] ?? ''), (text) => drafts.set(key, text)];
}

const NONE: string[] = [];

export function useTicked(questionId: string): [string[], (ticked: string[]) => void] {
  const { store } = useDrafts();
  return [
    useStore(store, ({ ticked }) => ticked[questionId] ?? NONE),
    (next) => store.setState(({ ticked }) => ({ ticked: { ...ticked, [questionId]: next } })),
  ];
}
