// Text that was typed in the window and not yet used, such as a first prompt or an answer.
import { base, id, returning, text } from './method-parts';

export const draftMethods = {
  /**
   * Gives every draft, keyed by its input field. From then on this connection gets a `draft` event when another window
   * changes a draft.
   */
  'draft.list': returning<Record<string, string>>()({}),
  /**
   * Saves a draft, and gives the stored text, which may include another window's edit. Empty text removes the draft.
   */
  'draft.save': returning<{ text: string }>()({ key: id, text, base }),
};
