// Without the limits, each of these runs for minutes.
import { expect, test } from 'vitest';
import { screenAfter } from './screen.fixture';

const link = (name) => `\x1b]8;;https://example.com/${name}\x1b\\x\x1b]8;;\x1b\\`;

test.each([...'ST^LMIZb'])('CSI %s with a huge count does what filling the screen would', (final) => {
  const [huge, enough] = [2 ** 31 - 1, 60].map((count) => screenAfter(`one\r\ntwo\x1b[${count}${final}!`));
  expect(huge.snapshot()).toEqual(enough.snapshot());
});

test('a flood of links keeps the latest, and forgets the oldest', () => {
  const screen = screenAfter(Array.from({ length: 70_000 }, (_, n) => link(n)).join(''));
  expect(screen.snapshot().data).toContain('https://example.com/69800');
  expect(screen.emulator._core._oscLinkService.getLinkData(1)).toBeUndefined();
});

test('a link that is drawn again and again pushes out no other', () => {
  const screen = screenAfter(`${link('first')}\r\n${`\r${link('again')}`.repeat(70_000)}`);
  expect(screen.snapshot().data).toContain('https://example.com/first');
});
