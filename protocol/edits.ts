// How the core merges an edit of text that several windows can change: a draft, a chat's composer or a comment.
// The pages load this, so it stays free of zod.

/** An FNV-1a hash. An edit sends the hash of the text that it started from, in place of that whole text. */
export function fingerprint(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

/**
 * Returns the text to store. `edited` replaces `stored` if the edit started from `stored` (`base` is its fingerprint),
 * or if there is no `base`. Otherwise another window has changed `stored` meanwhile, and both texts are kept.
 */
export function mergeEdit(stored: string, edited: string, base: number | undefined): string {
  if (base === undefined || fingerprint(stored) === base) return edited;
  if (fingerprint(edited) === base || stored.includes(edited)) return stored;
  return edited.includes(stored) ? edited : `${stored}\n\n${edited}`;
}
