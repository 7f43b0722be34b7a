// Reads a terminal's screen for the checks before typing, and recognises prompts and questions of unknown programs.
import type { Screen } from '../../agents/shared/input-box';
import { CURSOR, type Terminals } from '../../terminals/types';

const MAX_ROWS = 1000;
/**
 * Matches dim text. The keeper (the process that holds the terminals) starts each style from a reset, and puts bold and
 * dim first.
 */
const DIM_TEXT = /\x1b\[0(?:;1)?;2(?:;[\d;:]*)?m([^\x1b]*)/g;
const STYLED_TEXT = /(?:\x1b\[([\d;:]*)m)?([^\x1b]*)/g;
/** The parameters of a style that set a colour. Only the text's colour is captured. */
const COLOUR = /;(?:(38;5;\d+|38;2(?:;\d+){3}|[39][0-7](?!\d))|[45]8;5;\d+|[45]8;2(?:;\d+){3})/g;
/** Characters that are two cells wide, but one UTF-16 unit long. */
const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]|(?=[\0-\uffff])\p{Emoji_Presentation}/gu;
/** This character is put after each wide character while a row is cut by columns, so that an index equals a column. */
const FILLER = '\u200b';

const BORDER = /[│├┤]/;
const DRAWING = /[\u2500-\u259f]|^\s*[›❯] /;
const ENDS_AS_PROMPT = /[$%#>❯›»➜λ] ?$/;
const OFFERS_CHOICES = /[[(]y(?:es)?\/no?\b|\(y\)es|^\s*(?:[❯›>●→] *)?\d[.)] |\b(?:enter|esc) to \w/i;
/** A dialog is no further than this from the cursor. */
const NEAR_ROWS = 8;

/**
 * Follows a vertical line at column `x` from row `y`, up or down. Gives its last row if it ends as a tmux border does,
 * at a junction or at the screen's edge.
 */
function borderEnd(rows: string[], x: number, y: number, step: 1 | -1): number | null {
  let end = y;
  while (BORDER.test(rows[end + step]?.[x] ?? '')) end += step;
  // The status line takes a row at the top or the bottom.
  const isAtEdge = rows[end + 2 * step] === undefined && !/[╭╮╰╯┌┐└┘]/.test(rows[end + step]?.[x] ?? '');
  return isAtEdge || /[┬┴┼]/.test(rows[end + step]?.[x] ?? '') ? end : null;
}

/**
 * Removes the tmux splits to the left and right of the cursor. A horizontal line already separates those above and
 * below.
 */
function cursorsSplit(screen: Screen): Screen {
  const { x, y } = screen.cursor;
  if (!BORDER.test(screen.rows[y] ?? '')) return screen;
  const inCells = (text = '') => text.replace(WIDE, `$&${FILLER}`);
  const rows = screen.rows.map((row) => inCells(row));
  const column = inCells(screen.rows[y]?.slice(0, x)).length;
  const borders = [...(rows[y] ?? '').matchAll(new RegExp(BORDER, 'g'))]
    .map(({ index }) => index)
    .filter((at) => borderEnd(rows, at, y, -1) !== null && borderEnd(rows, at, y, 1) !== null);
  const left = (borders.findLast((at) => at < column) ?? -1) + 1;
  const right = borders.find((at) => at >= column);
  const cut = (row = '', end = right) => row.slice(left, end).replaceAll(FILLER, '');
  return {
    ...screen,
    rows: rows.map((row) => cut(row).trimEnd()),
    cursor: { x: cut(rows[y], column).length, y },
    colours: (row) => screen.colours(row).slice(rows[row]?.slice(0, left).replaceAll(FILLER, '').length),
  };
}

const coloursIn = (styledRow = ''): string[] =>
  [...styledRow.matchAll(STYLED_TEXT)].flatMap(([, style = '', text = '']) =>
    Array(text.length).fill([...style.matchAll(COLOUR)].map(([, colour]) => colour).join('')),
  );

/** Combines the keeper's two excerpts of one screen: one with the cursor marked, and one with the styles. */
export function parseScreen(marked: string, styled: string): Screen {
  const lines = marked.split('\n');
  const y = lines.findIndex((line) => line.includes(CURSOR));
  const styledLines = styled.split('\n');
  return cursorsSplit({
    rows: lines.map((line) => line.replace(CURSOR, '').trimEnd()),
    cursor: { x: lines[y]?.indexOf(CURSOR) ?? 0, y },
    colours: (row) => coloursIn(styledLines[row]),
    dim: styledLines.map((line) => [...line.matchAll(DIM_TEXT)].map(([, text]) => text).join('')),
  });
}

export async function readScreen(terminals: Terminals, terminalId: string): Promise<Screen> {
  const style = { screenOnly: true, asRows: true };
  const [styled, marked] = await Promise.all([
    terminals.read(terminalId, MAX_ROWS, { ...style, styled: true }),
    terminals.read(terminalId, MAX_ROWS, { ...style, cursor: true }),
  ]);
  return parseScreen(marked.text, styled.text);
}

/** Whether the screen has frames or a menu's marker, as an interface does and plain output does not. */
export const isDrawn = ({ rows }: Screen): boolean => rows.some((row) => DRAWING.test(row));

/** As `isDrawn`, for the cursor's row, the few above it and all below. */
export const isDrawnAtCursor = (screen: Screen): boolean =>
  isDrawn({ ...screen, rows: screen.rows.slice(Math.max(0, screen.cursor.y - NEAR_ROWS)) });

/** Whether the cursor follows a mark such as `$` or `>`. */
export function showsPromptMark({ rows, cursor }: Screen): boolean {
  const row = rows[cursor.y] ?? '';
  // A shell may have a second prompt at the right edge.
  return ENDS_AS_PROMPT.test(row.slice(0, cursor.x)) && row.slice(cursor.x, cursor.x + 2).trim() === '';
}

/** The last row with any text, at or above the cursor. */
export const lastRow = ({ rows, cursor }: Screen): string =>
  rows
    .slice(0, cursor.y + 1)
    .findLast((row) => row.trim() !== '')
    ?.trim() ?? '';

/** These two guesses are used only to stop Codemux from typing. A row that matches neither proves nothing. */
export const offersChoices = (row: string): boolean => OFFERS_CHOICES.test(row);
export const asksQuestion = (row: string): boolean => offersChoices(row) || row.endsWith('?');
