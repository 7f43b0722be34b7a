import { type BoxReader, barredRows, contentsOf, readMarkedBox } from '../shared/input-box';

export const readCopilotBox: BoxReader = (screen) => {
  const { rows, cursor } = screen;
  if (rows.slice(cursor.y + 1).some((row) => row.includes('exit shell mode'))) return { kind: 'shell' };
  const box = barredRows(screen);
  const isClosed = box && rows[box.first - 1]?.[box.bar] === '╻' && rows[box.last + 1]?.[box.bar] === '╹';
  // When Copilot does not know the terminal's colours, it draws two horizontal lines instead of the bar.
  return isClosed ? contentsOf(screen, box.first, box.last, box.bar + 2) : readMarkedBox(screen);
};
