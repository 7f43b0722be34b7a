// A pane's last lines, tidied for a small screen and safe inside a code fence.
import { definitionOf } from '../../agents/definitions';
import { isRule, withoutFooter } from '../../agents/shared/footer';
import type { Excerpt } from '../../terminals/types';

const MAX_CHARS = 3000;
const MAX_LINE_CHARS = 400;
/**
 * How many lines to read beyond those wanted, since nearly all lines of a full-screen agent may be blank or part of its
 * interface.
 */
export const CHROME_LINES = 300;
/** No row of a terminal is longer, so a longer line is wrapped output, of which only the start is shown. */
const INSPECTED_CHARS = 1000;

const DRAWING = /^[\s\u2500-\u259f\u2800-\u28ff]*$|^\s*([-=_*])\1{7,}$/;
const DIRECTION_OVERRIDES = /[\u202a-\u202e\u2066-\u2069]/g;

function withoutBorders(line: string): string {
  if (DRAWING.test(line)) return '';
  const text = isRule(line) ? line.replace(/[\u2500-\u259f]+/g, '').trim() : line;
  return text
    .replace(/^(?:\s*[│┃║] ?)+/, '')
    .replace(/^[\s\u2580-\u259f]*[\u2580-\u259f]\s*/, '')
    .replace(/ {8,}/g, (gap, at) => (at === 0 && gap.length < 24 ? gap : '  '))
    .replace(/(?<![\s│┃║])[\s│┃║]+$/, '')
    .replace(/[─━═]{4,}/g, '')
    .replace(/[│┃║]/g, '|');
}

/** Replaces characters that could close a Markdown code fence with look-alikes. */
const withoutCodeFences = (line: string) =>
  line.replace(/`{3,}|~{3,}/g, (run) => (run[0] === '`' ? 'ˋ' : '˜').repeat(run.length));

const cut = (line: string) =>
  line.length <= MAX_LINE_CHARS ? line : `${line.slice(0, MAX_LINE_CHARS - 1).replace(/[\ud800-\udbff]$/, '')}…`;

/** The newest lines that fit, under a note that counts the others. */
function fitted(lines: string[]): string[] {
  const note = (count: number) => `… ${count} earlier ${count === 1 ? 'line' : 'lines'}`;
  let chars = lines.join('\n').length;
  if (chars <= MAX_CHARS) return lines;
  let dropped = 0;
  while (chars + note(dropped).length + 1 > MAX_CHARS) chars -= (lines[dropped++]?.length ?? 0) + 1;
  return [note(dropped), ...lines.slice(dropped)];
}

/** `agent` is the kind whose footer is left out, if the pane has an agent. */
export function compact({ text, truncated }: Excerpt, count: number, agent: string | null): Excerpt {
  const read = text.split('\n').map((line) => line.slice(0, INSPECTED_CHARS).replace(DIRECTION_OVERRIDES, ''));
  const tidy = withoutFooter(read, definitionOf(agent)?.footer)
    .map((line) => cut(withoutCodeFences(withoutBorders(line))))
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+|\n+$/g, '')
    .split('\n');
  const wanted = tidy.slice(-count);
  const shown = fitted(wanted[0] === '' ? wanted.slice(1) : wanted);
  const isWhole = !truncated && shown.join('\n') === tidy.join('\n');
  return { text: shown.join('\n'), truncated: !isWhole };
}
