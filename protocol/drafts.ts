// Text that was typed in the window and not yet used, such as a first prompt or an answer.
import { base, id, returning, text } from './method-parts';

export const draftMethods = {
  /** By field. From then on this connection gets the `draft` event for other windows' changes. */
  'draft.list': returning<Record<string, string>>()({}),
  /** Gives the text that is now kept. The empty text removes the draft. */
  'draft.save': returning<{ text: string }>()({ key: id, text, base }),
};
