import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Screen } from './screen';
import { anyOutput, anyPiece, SIZE, screenAfter, stateOf } from './screen.fixture';

function expectSeamless(before: string, after: string, size = SIZE) {
  const original = screenAfter(before, size);
  const copy = screenAfter(original.snapshot().data, size);
  expect(copy.replies).toEqual([]);
  expect(stateOf(copy)).toEqual(stateOf(original));
  for (const screen of [original, copy]) screen.write(after);
  expect(stateOf(copy)).toEqual(stateOf(original));
}

describe('a snapshot', () => {
  test.each([
    ['the alternate screen over scrollback', `${'old\r\n'.repeat(9)}\x1b[31m$ \x1b[?1049h\x1b[44mnew`, '\x1b[?1049lx'],
    ['mouse tracking and its encoding', '\x1b[?1002h\x1b[?1006h', ''],
    ['a hidden, shaped cursor', '\x1b[?25l\x1b[6 q', ''],
    ['paste, focus and keypad modes', '\x1b[?2004h\x1b[?1004h\x1b[?1h\x1b=\x1b[?2031h', ''],
    ['a scroll region and origin mode', '\x1b[2;4r\x1b[?6h\x1b[2;3H', 'a\nb\nc\nd'],
    ['the keyboard flags of both screens', '\x1b[>1u\x1b[>3u\x1b[>5u\x1b[?1049h\x1b[>8u', '\x1b[?1049l\x1b[<u'],
    ['a saved cursor', '\x1b[3;4H\x1b[1;32m\x1b7\x1b[m\x1b[H', '\x1b8x'],
    ['a cursor that waits to wrap', 'abcdefghij漢', 'x'],
    ['insertion without wrapping', 'abc\r\x1b[4h\x1b[?7l\x1b[20h', '0123456789abcdef\nx'],
    ['line drawing', '\x1b)0\x0elq', 'qk\x0fq'],
    ['tab stops', '\x1b[3g\x1b[4G\x1bH\r', '\tx'],
    ['bold straight after dim', '\x1b[2mdim\x1b[22;1mbold', 'x'],
    ['links', '\x1b]8;;https://example.com/a\x1b\\one\x1b]8;;\x1b\\ \x1b]8;id=b;https://example.com/b\x07tw', 'o'],
    ['coloured rows at the bottom', 'top\x1b[45m\x1b[J\x1b[m', ''],
    ['a line feed within a sequence, once', '\x1b[3\n', '1mx'],
  ])('restores %s', (_, before, after) => expectSeamless(before, after));

  test('may be taken at any character of the output', () => {
    const output =
      'a\x1b[38;2;1;2;3mb\x1b]2;title\x1b\\c\x1bP$qm\x1b\\\x1b(0q\x1b(B\x1b_Gx\x1b\\\u009b1md\x1b]0;t\x07e';
    for (let at = 0; at <= output.length; at++) expectSeamless(output.slice(0, at), output.slice(at));
  });

  test('stays small within a huge sequence, whose rest is not shown', () => {
    const original = screenAfter('a\x1b]1337;');
    for (let count = 0; count < 100; count++) original.write('A'.repeat(4096));
    const { data } = original.snapshot();
    expect(data.length).toBeLessThan(100_000);
    expect(screenAfter(`${data}AAAA\x07b`).lastLines(9).text).toBe('ab');
  });

  test('carries the colours that the program set', () => {
    const copy = screenAfter(screenAfter('\x1b]4;1;#010203\x07').snapshot().data);
    copy.write('\x1b]4;1;?\x07');
    expect(copy.replies).toEqual(['\x1b]4;1;rgb:0101/0202/0303\x1b\\']);
  });

  test('is exact after any output', () => {
    fc.assert(
      fc.property(anyOutput, (before) => expectSeamless(before, '\x1b[Dx\r\ny\x1b[?1049lz')),
      { numRuns: 500, seed: 1 },
    );
  });
});

describe('queries', () => {
  test.each([
    ['device attributes', '\x1b[c', '\x1b[?1;2c'],
    ['the cursor position', 'ab\x1b[6n', '\x1b[1;3R'],
    ['a mode', '\x1b[?2004h\x1b[?2004$p', '\x1b[?2004;1$y'],
    ['keyboard flags', '\x1b[>5u\x1b[?u', '\x1b[?5u'],
    ['the version', '\x1b[>q', expect.stringContaining('\x1bP>|xterm.js')],
    ['the size', '\x1b[18t', '\x1b[8;5;12t'],
    ['the foreground', '\x1b]10;?\x07', '\x1b]10;rgb:e6e6/e7e7/ebeb\x1b\\'],
    ['the background', '\x1b]11;#ffffff\x07\x1b]111\x07\x1b]11;?\x1b\\', '\x1b]11;rgb:0e0e/0f0f/1212\x1b\\'],
    ['the cursor colour', '\x1b]12;?\x07', '\x1b]12;rgb:c9c9/cbcb/d3d3\x1b\\'],
    ['a colour of the cube', '\x1b]4;67;?\x07', '\x1b]4;67;rgb:5f5f/8787/afaf\x1b\\'],
    ['the colour scheme', '\x1b[?996n', '\x1b[?997;1n'],
    ['program status', '\x1b]7501;?\x1b\\', '\x1b]7501;?\x1b\\'],
  ])('one for %s is answered', (_, query, reply) => expect(screenAfter(query).replies).toEqual([reply]));

  test('the title and the clipboard are not given away', () => {
    expect(screenAfter('\x1b]2;rm -rf\x07\x1b[21t\x1b[20t\x1b]52;c;?\x07').replies).toEqual([]);
  });
});

test('history holds the text of both screens, and none of the modes', () => {
  const history = screenAfter('one\r\n\x1b[?1049h\x1b[H\x1b[31mtwo\x1b[?1003h\x1b[>1u\x1b[?25l\x1b[c').history();
  const restored = new Screen({ history, scrollback: 20 });
  expect(stateOf(restored)).toEqual(stateOf(screenAfter('one\r\n\x1b[31mtwo\x1b[m\r\n')));
});

test('sizes are kept within bounds', () => {
  expect(screenAfter('', { cols: 0, rows: 1e9 }).size).toEqual({ cols: 2, rows: 1000 });
});

test('the short cut for plain text prints just what xterm would', () => {
  const special = fc.constantFrom(
    '\x1b(0',
    '\x1b(B',
    '\x1b[?7l',
    '\x1b[?7h',
    '\x1b[3b',
    '\u0301',
    '\u0600',
    '\xad',
    '#\ufe0f',
  );
  fc.assert(
    fc.property(
      fc.array(fc.oneof({ arbitrary: anyPiece, weight: 4 }, special), { maxLength: 80, size: 'max' }),
      (pieces) => {
        const [quick, slow] = [screenAfter(''), screenAfter('')];
        const handler = slow.emulator._core._inputHandler;
        handler._parser.setPrintHandler(handler.print.bind(handler));
        for (const screen of [quick, slow]) screen.write(pieces.join(''));
        expect(stateOf(quick)).toEqual(stateOf(slow));
      },
    ),
    { numRuns: 300, seed: 1 },
  );
});
