import { type ChangeData, type HunkData, type HunkTokens, tokenize } from 'react-diff-view';
import { MAX_BLOCK_CHARS, refractor } from '../../ui/grammars';
import { markWords } from './edits';
import { numberOf } from './patch';

/**
 * Highlights one block. Its lines are renumbered from 1 for this, as the tokenizer's work grows with the highest
 * number.
 */
export function highlight(hunk: HunkData, language: string): HunkTokens | null {
  if (hunk.changes.reduce((chars, { content }) => chars + content.length, 0) > MAX_BLOCK_CHARS) return null;
  let [before, after] = [0, 0];
  const changes = hunk.changes.map((line): ChangeData => {
    if (line.type === 'normal') return { ...line, oldLineNumber: ++before, newLineNumber: ++after };
    return { ...line, lineNumber: line.type === 'delete' ? ++before : ++after };
  });
  const found = tokenize([{ ...hunk, changes }], {
    highlight: true,
    // The diff viewer expects a list of nodes, as older versions of refractor returned.
    refractor: { highlight: (text: string) => refractor.highlight(text, language).children } as never,
    language,
    enhancers: [markWords(changes)],
  });

  const tokens: HunkTokens = { old: [], new: [] };
  for (const [index, line] of hunk.changes.entries()) {
    const side = line.type === 'delete' ? 'old' : 'new';
    tokens[side][numberOf(line) - 1] = found[side][numberOf(changes[index] ?? line) - 1] ?? [];
  }
  return tokens;
}
