import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Screen } from './screen';

const WIDE = { cols: 160, rows: 24 };
const linesOf = (count, width = 0) => Array.from({ length: count }, (_, n) => `line ${n} `.padEnd(width, 'x').trim());
const print = (screen, lines) => screen.write(`${lines.join('\r\n')}\r\n`);
const textOf = (screen) => screen.lastLines(Infinity).text.split('\n');

test('9,000 long lines outlast a narrow pane, output in it, and a restart', () => {
  const screen = new Screen({ size: WIDE, scrollback: 10_000 });
  const lines = linesOf(9000, 147);
  print(screen, lines);
  screen.resize({ cols: 40, rows: 24 });
  print(screen, ['narrow']);
  expect(textOf(screen)).toEqual([...lines, 'narrow']);
  expect(textOf(new Screen({ size: WIDE, history: screen.history(), scrollback: 10_000 }))).toHaveLength(9001);
  screen.resize(WIDE);
  expect(textOf(screen)).toEqual([...lines, 'narrow']);
});

test('no series of sizes loses a line of a full scrollback, packed or not', () => {
  const line = fc.array(fc.constantFrom('word', '漢字', '🙂'), { minLength: 1, maxLength: 12 });
  const size = fc.record({ cols: fc.integer({ min: 3, max: 60 }), rows: fc.integer({ min: 2, max: 6 }) });
  const lines = fc.array(line, { minLength: 40, maxLength: 60 });
  fc.assert(
    fc.property(lines, fc.array(size), fc.constantFrom(6, Infinity), (lines, sizes, packRows) => {
      const screen = new Screen({ size: { cols: 50, rows: 5 }, scrollback: 30, packRows });
      print(
        screen,
        lines.map((words) => words.join('')),
      );
      const before = textOf(screen);
      for (const size of sizes) {
        screen.resize(size);
        expect(textOf(screen)).toEqual(before);
      }
    }),
    { numRuns: 60, seed: 1 },
  );
});

test('a lowered limit cuts nothing that the earlier one would have kept, also over a restart', () => {
  const screen = new Screen({ size: WIDE, scrollback: 1000 });
  print(screen, linesOf(900));
  screen.setScrollback(50);
  print(screen, linesOf(60));
  expect(textOf(new Screen({ history: screen.history(), scrollback: 50 }))).toHaveLength(960);
  screen.setScrollback(1000);
  expect(textOf(screen)).toHaveLength(960);
  expect(screen.snapshot().capacity).toBe(1000);
});

test('a lowered limit applies once new output has replaced the old, and leaves the scroll region alone', () => {
  const screen = new Screen({ size: WIDE, scrollback: 1000 });
  screen.write('\x1b[1;20r');
  screen.setScrollback(50);
  print(screen, linesOf(2100));
  expect(textOf(screen)).toHaveLength(50 + 19);
  expect(screen.emulator._core.buffers.normal.scrollBottom).toBe(19);
});

test('resizing between bursts of output does not add up', () => {
  const screen = new Screen({ size: WIDE, scrollback: 100, packRows: 6 });
  const capacities = Array.from({ length: 300 }, () => {
    print(screen, linesOf(12, 147));
    screen.resize({ cols: 40, rows: 24 });
    screen.archive.packAll();
    screen.resize(WIDE);
    return screen.snapshot().capacity;
  });
  expect(Math.max(...capacities.slice(100))).toBeLessThanOrEqual(Math.max(...capacities.slice(0, 100)));
  print(screen, linesOf(2000));
  expect(screen.snapshot().capacity).toBe(100);
});
