import { type BoxReader, barredRows, contentsOf, readMarkedBox } from '../shared/input-box';

/** The footer names the mode. It drops the hint on how to leave that mode once something is typed. */
const SHELL_MODE = /(^ *|· )Shell( ·| *$)|exit shell mode/;

export const readCopilotBox: BoxReader = (screen) => {
  const { rows, cursor } = screen;
  if (rows.slice(cursor.y + 1).some((row) => SHELL_MODE.test(row))) return { kind: 'shell' };
  const box = barredRows(screen);
  const isClosed = box && rows[box.first - 1]?.[box.bar] === '╻' && rows[box.last + 1]?.[box.bar] === '╹';
  // When Copilot does not know the terminal's colours, it draws two horizontal lines instead of the bar.
  return isClosed ? contentsOf(screen, box.first, box.last, box.bar + 2) : readMarkedBox(screen);
};
