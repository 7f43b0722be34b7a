import { type ChangeData, type HunkData, type HunkTokens, pickRanges, tokenize } from 'react-diff-view';
import { MAX_BLOCK_CHARS, refractor } from '../../ui/grammars';
import { editsIn } from './edits';
import { numberOf, oldNumberOf } from './patch';

/** The diff viewer reads only the lines of a hunk. */
export const asHunk = (changes: ChangeData[]): HunkData => ({
  changes,
  content: '',
  oldStart: 1,
  oldLines: 0,
  newStart: 1,
  newLines: 0,
});

/**
 * Highlights one block, and marks its changed words. Its lines are renumbered from 1 for this, as the tokenizer's work
 * grows with the highest number.
 */
export function highlight(
  lines: ChangeData[],
  language: string,
  partners: Map<ChangeData, ChangeData>,
): HunkTokens | null {
  if (lines.reduce((chars, { content }) => chars + content.length, 0) > MAX_BLOCK_CHARS) return null;
  let [before, after] = [0, 0];
  const pairs = lines.map((line): { line: ChangeData; copy: ChangeData } => ({
    line,
    copy:
      line.type === 'normal'
        ? { ...line, oldLineNumber: ++before, newLineNumber: ++after }
        : { ...line, lineNumber: line.type === 'delete' ? ++before : ++after },
  }));
  const marksOn = (type: ChangeData['type']) =>
    pairs.flatMap(({ line, copy }) => {
      const partner = line.type === type && partners.get(line);
      return partner
        ? editsIn(line, partner).map((edit) => ({ type: 'edit', lineNumber: numberOf(copy), ...edit }))
        : [];
    });
  const found = tokenize([asHunk(pairs.map(({ copy }) => copy))], {
    highlight: true,
    // The diff viewer expects a list of nodes, as older versions of refractor returned.
    refractor: { highlight: (text: string) => refractor.highlight(text, language).children } as never,
    language,
    enhancers: [pickRanges(marksOn('delete'), marksOn('insert'))],
  });

  const tokens: HunkTokens = { old: [], new: [] };
  for (const { line, copy } of pairs) {
    if (line.type !== 'insert') tokens.old[oldNumberOf(line) - 1] = found.old[oldNumberOf(copy) - 1] ?? [];
    if (line.type !== 'delete') tokens.new[numberOf(line) - 1] = found.new[numberOf(copy) - 1] ?? [];
  }
  return tokens;
}
