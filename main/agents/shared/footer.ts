// Finds where an agent's output ends and its input box and footer begin, so that `read --compact` can leave those out.
// This file knows only shapes that many programs draw. The result never affects a status.

/** What is particular to one agent's footer. */
export interface Footer {
  /** Matches a line of key hints or statistics. Keep it narrow, since an answer may mention keys and modes too. */
  hints: RegExp;
  /** The footer's first line, for an agent that does not draw the usual box. Null falls back to looking for that box. */
  findStart?(lines: string[]): number | null;
}

const LINE_ART = /^[\s\u2500-\u259f]*$/;
const STROKE = /[─━═╌╍┄┈▀▄]{8}/;
const TITLED_BORDER = /^\s*[╭┌╰└]?[─━═]{3}.*[─━═]{2}[╮┐╯┘]?$/;
/** The first line of an input box. The selected row of a dialog has the same mark, but a number follows it. */
export const INPUT_MARK = /^\s*(?:│\s*)?[❯›>!](?!\s*\d+\. )(?:\s|$)|^\s*┃/;
const DIALOG_HINT = /esc to cancel(?:[\s│]*$| ·)/i;
const BARE_PROMPT = /^[\s│┃]*(?:(?:[❯›>$%#]|[\w.-]+@[\w.-]+[: ][~/]\S*\s?[$%#]?)[\s│]*)?$/;
const RIGHT_ALIGNED = /^ {30}/;
const FOLDER = /^ [~/]\S*(?: \[.*\])?(?: {2}.*)?$/;
/** An indented line. A shell's output starts at the left edge, and an answer starts with a bullet. */
const INDENTED = /^ +[^\s●•⏺✦]/;
const MAX_FOOTER_LINES = 4;
const MAX_BOX_LINES = 12;

/** A horizontal line, which may carry a title. */
export const isRule = (line = ''): boolean => (LINE_ART.test(line) && STROKE.test(line)) || TITLED_BORDER.test(line);

export const nonBlank = (lines: string[]): string[] => lines.filter((line) => line.trim() !== '');

/** The first line of the input box whose lower border is line `bottom`. */
export function boxAbove(lines: string[], bottom: number): number | null {
  if (lines[bottom]?.includes('╹')) {
    const above = lines.slice(0, bottom).findLastIndex((line) => !/^\s*[┃╻]/.test(line));
    return FOLDER.test(lines[above] ?? '') ? above : above + 1;
  }
  const top = lines.slice(0, bottom).findLastIndex(isRule);
  const [first] = nonBlank(lines.slice(top + 1, bottom));
  return top >= 0 && bottom - top <= MAX_BOX_LINES && (first === undefined || INPUT_MARK.test(first)) ? top : null;
}

/** The usual footer: an input box, with a few indented lines beneath it. */
function boxedFooterStart(lines: string[]): number | null {
  const bottom = lines.findLastIndex(isRule);
  const below = nonBlank(lines.slice(bottom + 1));
  const isFooter = bottom >= 0 && below.length <= MAX_FOOTER_LINES && below.every((line) => INDENTED.test(line));
  return isFooter ? boxAbove(lines, bottom) : null;
}

export function withoutFooter(lines: string[], footer?: Footer): string[] {
  const start = footer?.findStart?.(lines) ?? boxedFooterStart(lines);
  const isDecoration = (line: string) =>
    isRule(line) ||
    [BARE_PROMPT, DIALOG_HINT, footer?.hints].some((pattern) => pattern?.test(line)) ||
    (start !== null && RIGHT_ALIGNED.test(line));
  const above = lines.slice(0, start ?? undefined);
  return above.slice(0, above.findLastIndex((line) => !isDecoration(line)) + 1);
}
