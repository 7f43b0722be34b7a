const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?![^`]*`)|~{3,})(.*)/;
/** Lines that may still belong to the list or the code above them, even after a blank line. */
const CONTINUES = /^(\s|[-*+](\s|$)|\d+[.)]?(\s|$))/;
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/;

/**
 * Splits Markdown into blocks that render the same apart as together, so that streaming parses only the last block
 * again.
 */
export function blocksOf(text: string): string[] {
  const blocks: string[] = [];
  let block = '';
  let fence: string | null = null;
  let afterBlank = false;
  for (const line of text.split(/(?<=\n)/)) {
    // A link definition applies to the whole text, so the text cannot be split.
    if (!fence && DEFINITION.test(line)) return [text];
    if (!fence && afterBlank && !CONTINUES.test(line)) {
      blocks.push(block);
      block = '';
    }
    block += line;
    afterBlank = line.trim() === '';
    const [, marks, rest] = FENCE.exec(line) ?? [];
    if (!fence) fence = marks ?? null;
    else if (marks?.startsWith(fence) && !rest?.trim() && line.trimStart().startsWith(fence)) fence = null;
  }
  return [...blocks, block];
}

const MAX_BLOCK_CHARS = 50_000;
const MAX_MARKS = 1500;
/** The inline marks that can nest within a paragraph. An underscore inside a word cannot. */
const MARK = /[*[~]|(?<![a-z\d])_|_(?![a-z\d])/gi;
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){40}/m;

/** True when parsing the block could freeze the window, or overflow the stack. */
export const isTooComplex = (block: string): boolean =>
  block.length > MAX_BLOCK_CHARS || (block.match(MARK)?.length ?? 0) > MAX_MARKS || TOO_DEEP.test(block);
