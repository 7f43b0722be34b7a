// What has been ticked, kept apart from the rows, which come and go.
import { create } from 'zustand';

const NONE: string[] = [];

const useAllTicked = create<Record<string, string[]>>(() => ({}));

export function useTicked(questionId: string): [string[], (ticked: string[]) => void] {
  const ticked = useAllTicked((all) => all[questionId] ?? NONE);
  return [ticked, (next) => useAllTicked.setState({ [questionId]: next })];
}
