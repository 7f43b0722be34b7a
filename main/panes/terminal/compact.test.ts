import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../system/fuzz.fixture';
import { compact } from './compact';

const [RULE, TOP, BOTTOM] = ['─', '▄', '▀'].map((stroke) => stroke.repeat(40));
const GAP = ' '.repeat(50);
const tidy = (text, lines = 400, agent = null) => compact({ text, truncated: false }, lines, agent);

// The shapes are those of the real agents.
test.each(
  Object.entries({
    claude: `${GAP}◐ medium · /effort\n${RULE}\n❯ a draft\n${RULE}\n  my own status line\n  ⏸ manual mode on`,
    codex: `› Ask Codex to do anything\n\n  model · ~/code\n  ← for agents · ? for shortcuts`,
    gemini: `${GAP}? for shortcuts\n${RULE}\n Shift+Tab to accept edits\n${TOP}\n >   Type your message\n${BOTTOM}\n ~/code`,
    opencode: `  ┃\n  ┃  Build · model\n  ╹${BOTTOM}\n   /code${GAP}ctrl+p commands`,
    pi: `${RULE}\n\n${RULE}\n~/code\n↑20 ↓5 0.0%/128k (auto)${GAP}model`,
    copilot: ` ~/code\n╻${TOP}\n┃\n╹${BOTTOM}\n ← open sidebar · Interactive${GAP}model`,
    shell: 'me@host:~/code$',
  }),
)('the footer of %s goes, and does not count among the lines', (agent, footer) => {
  expect(tidy(`Earlier\nThe answer.\n\n\n${footer}`, 1, agent)).toEqual({ text: 'The answer.', truncated: true });
});

test('a dialog keeps its words and loses its box', () => {
  const dialog = `╭─── Shell ${RULE}╮\n│ touch x${GAP}│\n│ ${RULE} │\n│${GAP}│\n│ ❯ 1. Yes${GAP}│\n│   2. No${GAP}│\n╰${RULE}╯`;
  expect(tidy(dialog).text).toBe('Shell\ntouch x\n\n❯ 1. Yes\n  2. No');
  expect(tidy('Run it?\n\n› 1. Yes\n  2. No\n\n  Press enter to confirm or esc to cancel').text).toMatch(/2\. No$/);
});

test.each([
  'Turn debug mode on',
  'Press Esc to cancel the upload',
  'def f():\n    if x:\n            return 1',
  'src\n├── a.ts\n└── b.ts',
  '> a quotation\nand its reply',
])('an answer that only looks like chrome stays: %j', (text) => {
  expect(tidy(text)).toEqual({ text, truncated: false });
});

test("one agent's footer is output in another's pane", () => {
  const text = 'The disk has\n› 3 volumes\n  home · 40%/512k';
  expect(tidy(text, 400, 'codex').text).toBe('The disk has');
  expect(tidy(text, 400, 'pi').text).toBe('The disk has\n› 3 volumes');
  expect(tidy(text, 400, 'claude').text).toBe(text);
});

test('what follows a box stays, unless it is a footer', () => {
  expect(tidy(`${TOP}\n > Why?\n${BOTTOM}\n✦ Because.`).text).toBe(' > Why?\n\n✦ Because.');
  expect(tidy(`${RULE}\n❯\n${RULE}\n$ make\nok`).text).toMatch(/make\nok$/);
});

test('the newest lines that fit are kept, under a count of the others', () => {
  const lines = Array.from({ length: 100 }, (_, index) => `${index}`.padEnd(99, '.'));
  expect(tidy(lines.join('\n'))).toEqual({
    text: ['… 71 earlier lines', ...lines.slice(71)].join('\n'),
    truncated: true,
  });
});

test('no text breaks the limits, or a fence', () => {
  const piece = fc.constantFrom('`', '``', '~~', '\n', '\u202e', '│', '────', ' ', '😀'.repeat(150), 'x'.repeat(199));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 300, size: 'max' }), fc.integer({ min: 1, max: 50 }), (pieces, count) => {
      const { text } = tidy(pieces.join(''), count);
      expect(text.length).toBeLessThanOrEqual(3000);
      expect(text.split('\n').length).toBeLessThanOrEqual(count);
      expect(text).not.toMatch(/```|~~~|\u202e|.{401}/);
      expect(text.isWellFormed()).toBe(true);
    }),
    seeded(40),
  );
});
