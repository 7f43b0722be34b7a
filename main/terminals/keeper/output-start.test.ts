import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../../main/system/fuzz.fixture';
import { Screen } from './screen';

function screenWith(earlier: string, scrollback = 1000) {
  const screen = new Screen({ size: { cols: 20, rows: 5 }, scrollback, packRows: 4 });
  screen.write(earlier);
  screen.outputStart.mark();
  return screen;
}

const ownText = (screen) => screen.lastLines(1000, { sinceForeground: true }).text.trim();
const OLD = 'old\r\n'.repeat(9);

test.each([
  ['follows', OLD, 'new\r\nnewer', 'new\nnewer'],
  ['continues an unfinished line', 'old', 'new\r\nnewer', 'newer'],
  ['clears the screen', OLD, '\x1b[2J\x1b[Hnew', 'new'],
  ['erases upwards of its start', OLD, '\x1b[2;1H\x1b[Jnew', 'new'],
  ['clears the scrollback', OLD, '\x1b[3Jnew', 'new'],
  ['resets the terminal', OLD, '\x1bcnew', 'new'],
  ['scrolls lines in above itself', OLD, 'box\x1b[1;4r\x1b[4;1H\r\nnew\r\nnewer\x1b[r', 'new\nnewer\nbox'],
  ['opens the alternate screen', OLD, '\x1b[?1049hnew', 'new'],
  ['had opened it before it was noticed', `${OLD}\x1b[?1049h`, 'new', 'new'],
  ['leaves the alternate screen', `${OLD}\x1b[?1049h`, '\x1b[?1049lnew', 'new'],
])('only its own lines are read of a program that %s', (_, earlier, output, expected) => {
  const screen = screenWith(earlier);
  screen.write(output);
  expect(ownText(screen)).toBe(expected);
});

test('an alternate screen that an earlier program left open is not read', () => {
  const screen = screenWith('\x1b[?1049h');
  screen.write('old\r\n');
  screen.outputStart.mark();
  expect(ownText(screen)).toBe('');
});

test('no resize, packing or trimming shows an earlier line, or hides a later one', () => {
  const lines = (letter) => fc.array(fc.integer({ min: 1, max: 50 }).map((length) => letter.repeat(length)));
  const size = fc.record({ cols: fc.integer({ min: 4, max: 60 }), rows: fc.integer({ min: 2, max: 4 }) });
  const printed = (texts) => texts.map((text) => `${text}\r\n`).join('');
  const steps = fc.array(fc.tuple(lines('n'), size, fc.boolean()));
  fc.assert(
    fc.property(lines('o'), steps, fc.constantFrom(10, 1000), (earlier, later, scrollback) => {
      const screen = screenWith(printed(earlier), scrollback);
      for (const [texts, newSize, packs] of later) {
        screen.write(printed(texts));
        if (packs) screen.archive.packAll();
        screen.resize(newSize);
        expect(ownText(screen)).not.toContain('o');
      }
      if (scrollback > 10)
        expect(ownText(screen)).toContain(
          later
            .flatMap(([texts]) => texts)
            .slice(-4)
            .join('\n'),
        );
    }),
    seeded(40),
  );
});
