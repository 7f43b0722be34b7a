import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unpack } from '../packing';
import { Screen } from './screen';
import { anyPiece, cellsOf, SIZE, stateOf } from './screen.fixture';

const LIMIT = 40;
const LINK = '\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\';
const numbered = (count, from = 0) => Array.from({ length: count }, (_, n) => `line ${from + n}\r\n`).join('');

/** One that packs six rows at a time, and one that never does. */
const pair = (options = {}) =>
  [6, Infinity].map((packRows) => new Screen({ size: SIZE, scrollback: LIMIT, packRows, ...options }));

/** With the archive's rows in the place of their stand-ins. */
function wholeStateOf(screen) {
  const { emulator, archive } = screen;
  const { normal } = emulator.buffer;
  const recent = Array.from({ length: normal.length - archive.rows }, (_, y) => normal.getLine(archive.rows + y));
  const rows = [...[...archive.upwards()].reverse(), ...recent];
  const all = cellsOf(emulator, { length: rows.length, getLine: (y) => rows[y] });
  const { screen: type, active, cursor } = stateOf(screen);
  return { all, cursor, alternate: type === 'alternate' && active };
}

function expectSame([packed, plain]) {
  expect(wholeStateOf(packed)).toEqual(wholeStateOf(plain));
  for (const count of [3, 20, 1000]) expect(packed.lastLines(count)).toEqual(plain.lastLines(count));
}

const step = fc.oneof(
  { weight: 12, arbitrary: anyPiece },
  { weight: 8, arbitrary: fc.constantFrom(numbered(7), `\x1b[r\x1b[?1049l\x1b[9B${numbered(9)}`, '\r\n'.repeat(4)) },
  { weight: 2, arbitrary: fc.constantFrom('wrapped '.repeat(5), '\x1b7', '\x1b8') },
  { weight: 1, arbitrary: fc.constantFrom('\x1b[3J', '\x1bc', '\x1b[?3J', '\x1b[2J') },
  { weight: 6, arbitrary: fc.constant(null) },
);

function play(steps) {
  const screens = pair();
  for (const output of steps) {
    if (output === null) screens[0].archive.packSome();
    else for (const screen of screens) screen.write(output);
  }
  return screens;
}

const anySteps = fc.array(step, { maxLength: 120, size: 'max' });

test('packing, at any moments of any output, changes nothing', () => {
  let withPacks = 0;
  fc.assert(
    fc.property(anySteps, (steps) => {
      const screens = play(steps);
      if (screens[0].archive.rows > 0) withPacks++;
      expectSame(screens);
    }),
    { numRuns: 150, seed: 1 },
  );
  expect(withPacks).toBeGreaterThan(30);
});

test('a saved history comes back the same, packed or not, under any limit', () => {
  fc.assert(
    fc.property(anySteps, fc.integer({ min: 0, max: 60 }), (steps, scrollback) => {
      const screens = play([...steps, `\x1b[?1049l\x1b[r\x1b[9B${numbered(9)}`]);
      expectSame(screens.map((screen) => new Screen({ history: screen.history(), scrollback })));
    }),
    { numRuns: 100, seed: 1 },
  );
});

test('packed lines are rewrapped for any new size', () => {
  const line = fc.array(fc.constantFrom('word ', '漢字', '🙂', '\x1b[31m', '\x1b[m'), { maxLength: 8 });
  const size = fc.record({ cols: fc.integer({ min: 4, max: 40 }), rows: fc.integer({ min: 2, max: 6 }) });
  fc.assert(
    fc.property(fc.array(line, { minLength: 20, maxLength: 40 }), size, (lines, size) => {
      const screens = pair();
      for (const screen of screens) {
        screen.write(lines.map((words) => `${words.join('')}\r\n`).join(''));
        screen.archive.packAll();
        screen.resize(size);
      }
      expectSame(screens);
    }),
    { numRuns: 100, seed: 1 },
  );
});

test('a snapshot draws the recent lines, and carries the others packed, with their links', () => {
  const [screen] = play([`${LINK}\r\n${numbered(30)}`]);
  const { data, older } = screen.snapshot();
  expect(data.match(/line \d+/)[0]).toBe('line 17');
  expect(older.map(({ rows }) => rows)).toEqual([6, 6, 6]);
  expect(unpack(older[0].deflated)).toContain('https://example.com');
});

test('a screen that outgrows the recent lines gets rows of its own, and loses no history', () => {
  const [screen] = play([numbered(30), null, null, null]);
  screen.resize({ cols: SIZE.cols, rows: 20 });
  screen.write('\x1b[Htop');
  const lines = screen.lastLines(100).text.split('\n');
  expect(lines.filter((line) => line === 'top')).toHaveLength(1);
  expect(lines.filter((line) => line.startsWith('line'))).toEqual(numbered(30).trim().split('\r\n'));
});
