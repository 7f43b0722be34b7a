import { expect, test } from 'vitest';
import { createEmulator } from './emulator';
import { markedAsRestored } from './restored-text';

test('the last screen is faded, loses its drawn cursor and ends in a line, and keeps its text and palette colours', () => {
  const text = ['\x1b[0;31mold\x1b[m', '\x1b[0;32mreply\x1b[m', '> \x1b[0;7;38;2;9;9;9m_\x1b[m'].join('\r\n');
  const emulator = createEmulator({ cols: 40, rows: 10 }, 100);
  emulator._core._inputHandler.parse(`${markedAsRestored({ cols: 40, rows: 2, text, older: [] }).text}\r\n$`);
  const lines = [0, 1, 2, 3, 4].map((y) => emulator.buffer.active.getLine(y));
  expect(lines.map((line) => line.translateToString(true))).toEqual([
    'old',
    'reply',
    '> _',
    '── Restored output ends here ──',
    '$',
  ]);
  expect(lines.map((line) => !!line.getCell(0).isDim())).toEqual([false, true, true, false, false]);
  expect(lines[1].getCell(0).getFgColor()).toBe(2);
  expect(lines[2].getCell(2).isInverse()).toBeFalsy();
  expect(lines[2].getCell(2).isFgDefault()).toBe(true);
});
