// A question in the words of a notification.
import { notesOf, originInShort } from '../../../protocol/names';
import type { Asking, Origin } from '../../../protocol/questions';

/** Who asks comes first, because the end may be cut off. With only a folder to tell, the title has already told it. */
export function questionInShort(question: Origin & Pick<Asking, 'text' | 'reason' | 'runs_in'>): string {
  const origin = question.agent || question.branch ? originInShort(question) : '';
  return [origin, question.text, ...notesOf(question).map((note) => note.join(': '))].filter(Boolean).join(' · ');
}
