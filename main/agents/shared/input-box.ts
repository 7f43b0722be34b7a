// Helpers for reading an agent's input box from the screen. The result decides whether Codemux may type, never a
// status.

/** The rows of one program. Under tmux, they are those of the split that has the cursor. */
export interface Screen {
  rows: string[];
  /** `x` is an index into `rows[y]`. */
  cursor: { x: number; y: number };
  /** For each row, the text that is drawn dim, as placeholders and suggestions are. */
  dim: string[];
  /** The text colour of each character of a row, in no particular notation. The default colour is empty. */
  colours(y: number): string[];
}

/** `loading`: the box is drawn, but the agent would still ignore Enter. */
export type InputBox = { kind: 'empty' } | { kind: 'draft'; text: string } | { kind: 'shell' } | { kind: 'loading' };

/**
 * Reads the input box that has the keyboard. Null on any other screen, such as a dialog, a menu or a start-up screen.
 */
export type BoxReader = (screen: Screen) => InputBox | null;

const RULE = /^\s?(?:[╭╰]?─{2}.*─[╮╯]?|▄{8,}|▀{8,})\s*$/;

/** A horizontal line, which may carry a title. */
export const isRule = (row = ''): boolean => RULE.test(row);

/** The first and last rows between the two rules that enclose row `y`. */
export function rowsBetweenRules({ rows }: Screen, y: number): { first: number; last: number } | null {
  const top = rows.slice(0, y).findLastIndex(isRule);
  const height = rows.slice(top + 1).findIndex(isRule);
  return top >= 0 && top + height >= y ? { first: top + 1, last: top + height } : null;
}

export function boxWithText(lines: string[]): InputBox {
  const text = lines.join(' ').replace(/\s+/g, ' ').trim();
  return text ? { kind: 'draft', text } : { kind: 'empty' };
}

/**
 * The contents of rows `first` to `last`, from column `left` on. Dim text with the cursor at its start is a
 * placeholder, not a draft.
 */
export function contentsOf({ rows, cursor, dim }: Screen, first: number, last: number, left: number): InputBox {
  const lines = rows.slice(first, last + 1).map((row) => row.slice(left).trim());
  // An agent may draw its own cursor over the first character.
  const isDim = lines.every((line, index) => line === '' || dim[first + index]?.includes(line.slice(1) || line));
  return boxWithText(cursor.y === first && cursor.x === left && isDim ? [] : lines);
}

/** A box between two rules, whose first row begins with `❯`, or with `!` in shell mode. */
export const readMarkedBox: BoxReader = (screen) => {
  const box = rowsBetweenRules(screen, screen.cursor.y);
  const mark = box && screen.rows[box.first]?.match(/^([❯>!])(?:\s|$)/)?.[1];
  if (!box || !mark) return null;
  return mark === '!' ? { kind: 'shell' } : contentsOf(screen, box.first, box.last, 2);
};

/** The rows around the cursor that have a thick bar at their left, and the bar's column. */
export function barredRows({ rows, cursor }: Screen): { first: number; last: number; bar: number } | null {
  const bar = rows[cursor.y]?.indexOf('┃') ?? -1;
  if (bar < 0 || bar >= cursor.x) return null;
  let [first, last] = [cursor.y, cursor.y];
  while (rows[first - 1]?.[bar] === '┃') first--;
  while (rows[last + 1]?.[bar] === '┃') last++;
  return { first, last, bar };
}
