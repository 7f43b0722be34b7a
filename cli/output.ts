import { asTitle, oneLine } from '../protocol/text';

const TITLE_COLUMN_CHARS = 40;

export interface JsonOption {
  json?: boolean;
}

export const JSON_OPTION = ['--json', 'print JSON'] as const;

export function say(line: string): void {
  process.stdout.write(`${line}\n`);
}

/** JSON leaves these as they are, but a terminal obeys the C1 controls, and some readers end a line at the last two. */
const UNESCAPED = /[\x7f-\x9f\u2028\u2029]/g;
const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const sayJson = (value: unknown): void =>
  say(JSON.stringify(value ?? null, null, 2).replace(UNESCAPED, escaped));

/** Prints `data` as JSON, or else `text`, if there is any. */
export function present(options: JsonOption, data: unknown, text = ''): void {
  if (options.json) sayJson(data);
  else if (text) say(text);
}

/** Shortens a title for a table, because one long title would push the next column of every row off the screen. */
export const titleCell = (title: string | null | undefined): string => oneLine(title ?? '', TITLE_COLUMN_CHARS);

/** Aligned columns. A cell may come from an agent or a folder's name, so it is made safe for a terminal. */
export function table(rows: (string | null | undefined)[][]): string {
  const cells = rows.map((row) => row.map((cell) => asTitle(cell ?? '') || '-'));
  const width = (column: number) => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const widths = cells[0]?.map((_, column) => width(column)) ?? [];
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
