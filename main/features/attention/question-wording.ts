// The text of a question in a notification.
import { notesOf, originInShort } from '../../../protocol/names';
import type { Asking, QuestionOrigin } from '../../../protocol/questions';

/**
 * Shortens a question for a notification. The asker comes first, because the end may be cut off. If only the asker's
 * folder is known, it is left out, since the notification's title has it.
 */
export function questionInShort(question: QuestionOrigin & Pick<Asking, 'text' | 'reason' | 'runs_in'>): string {
  const origin = question.agent || question.branch ? originInShort(question) : '';
  return [origin, question.text, ...notesOf(question).map((note) => note.join(': '))].filter(Boolean).join(' · ');
}
