// What has been typed and ticked, kept apart from the rows, which come and go.
import { create } from 'zustand';

export interface Draft {
  words: string;
  ticked: string[];
}

const BLANK: Draft = { words: '', ticked: [] };

const useDrafts = create<Record<string, Draft>>(() => ({}));

export function useDraft(id: string): [Draft, (changes: Partial<Draft>) => void] {
  const draft = useDrafts((drafts) => drafts[id] ?? BLANK);
  return [draft, (changes) => useDrafts.setState({ [id]: { ...draft, ...changes } })];
}
