const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?![^`]*`)|~{3,})(.*)/;
/** After a blank line, these may still belong to the list or the code above. */
const CONTINUES = /^(\s|[-*+](\s|$)|\d+[.)]?(\s|$))/;
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/;

/** Cuts Markdown where the parts read the same apart as together, so that a stream parses only its last part again. */
export function blocksOf(text: string): string[] {
  const blocks: string[] = [];
  let block = '';
  let fence: string | null = null;
  let afterBlank = false;
  for (const line of text.split(/(?<=\n)/)) {
    // A link's definition serves the whole text.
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
/** What can nest within a paragraph. An underscore inside a word cannot. */
const MARK = /[*[~]|(?<![a-z\d])_|_(?![a-z\d])/gi;
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){40}/m;

/** Parsing it could hold up the window, or overflow the stack. */
export const isUnwieldy = (block: string): boolean =>
  block.length > MAX_BLOCK_CHARS || (block.match(MARK)?.length ?? 0) > MAX_MARKS || TOO_DEEP.test(block);
