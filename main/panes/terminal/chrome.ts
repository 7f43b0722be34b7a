// Where an agent's output ends and its input box and footer begin. Told by their shape, and never used for a status.

const LINE_ART = /^[\s\u2500-\u259f]*$/;
const STROKE = /[─━═╌╍┄┈▀▄]{8}/;
const TITLED_BORDER = /^\s*[╭┌╰└]?[─━═]{3}.*[─━═]{2}[╮┐╯┘]?$/;
/** What an input box starts with. A dialog's chosen row has the same mark, and a number after it. */
const MARK = /^\s*(?:│\s*)?[❯›>!](?!\s*\d+\. )(?:\s|$)|^\s*┃/;
/** Each is narrow, since an answer may speak of keys and modes too. */
const HINTS = [
  /\? for shortcuts|shift\+tab to (?:accept|cycle|plan)|esc(?:ape\/ctrl\+c| to) cancel(?:[\s│]*$| ·)/i,
  /^\s*[⏸⏵]|^ +Executing Hooks?: |%\/\d+k|\d% context left/,
];
const BARE_PROMPT = /^[\s│┃]*(?:(?:[❯›>$%#]|[\w.-]+@[\w.-]+[: ][~/]\S*\s?[$%#]?)[\s│]*)?$/;
const RIGHT_ALIGNED = /^ {30}/;
const FOLDER = /^ [~/]\S*(?: \[.*\])?(?: {2}.*)?$/;
/** Not flush left, as a shell's output is, and not an answer's bullet. */
const INSET = /^ +[^\s●•⏺✦]/;
const FOOTER_LINES = 4;
const BOX_LINES = 12;

export const isRule = (line = ''): boolean => (LINE_ART.test(line) && STROKE.test(line)) || TITLED_BORDER.test(line);
const isHint = (line = '') => HINTS.some((hint) => hint.test(line));
const written = (lines: string[]) => lines.filter((line) => line.trim() !== '');

/** The first line of the input box that ends with this rule. */
function boxAbove(lines: string[], bottom: number): number | null {
  if (lines[bottom]?.includes('╹')) {
    const above = lines.slice(0, bottom).findLastIndex((line) => !/^\s*[┃╻]/.test(line));
    return FOLDER.test(lines[above] ?? '') ? above : above + 1;
  }
  const top = lines.slice(0, bottom).findLastIndex(isRule);
  const [first] = written(lines.slice(top + 1, bottom));
  return top >= 0 && bottom - top <= BOX_LINES && (first === undefined || MARK.test(first)) ? top : null;
}

function boxedFooter(lines: string[]): number | null {
  const bottom = lines.findLastIndex(isRule);
  const below = written(lines.slice(bottom + 1));
  if (bottom < 0 || below.length > FOOTER_LINES) return null;
  // Pi's footer is flush left, and stays beneath its dialogs.
  if (below.length <= 2 && isHint(below.at(-1)))
    return boxAbove(lines, bottom) ?? (below[0]?.match(/^[~/]/) ? bottom : null);
  return below.every((line) => INSET.test(line)) ? boxAbove(lines, bottom) : null;
}

/** An input line without a box, over a few indented lines of settings. */
function openFooter(lines: string[]): number | null {
  const input = lines.findLastIndex((line) => line.startsWith('›'));
  const below = written(lines.slice(input + 1));
  const areSettings = below.every((line) => line.startsWith('  ') && (line.includes(' · ') || isHint(line)));
  return MARK.test(lines[input] ?? '') && below.length > 0 && areSettings ? input : null;
}

export function withoutFooter(lines: string[]): string[] {
  const footer = openFooter(lines) ?? boxedFooter(lines);
  const isChrome = (line: string) =>
    isRule(line) || BARE_PROMPT.test(line) || isHint(line) || (footer !== null && RIGHT_ALIGNED.test(line));
  const above = lines.slice(0, footer ?? undefined);
  return above.slice(0, above.findLastIndex((line) => !isChrome(line)) + 1);
}
