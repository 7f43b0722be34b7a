// How the core takes an edit of text that several windows can change: a draft, a chat's composer or a comment.
// The pages load this, so it stays free of zod.

/** FNV-1a. An edit names the text that it started from by this, so that it need not send that text too. */
export function fingerprint(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

/**
 * The text to keep. `edited` replaces `stored` if it started from that, or names no `base`.
 * Otherwise another window has changed `stored` meanwhile, and the words of both are kept.
 */
export function mergeEdit(stored: string, edited: string, base: number | undefined): string {
  if (base === undefined || fingerprint(stored) === base) return edited;
  if (fingerprint(edited) === base || stored.includes(edited)) return stored;
  return edited.includes(stored) ? edited : `${stored}\n\n${edited}`;
}
