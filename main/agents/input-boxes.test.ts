import { describe, expect, test } from 'vitest';
import { parseScreen } from '../panes/terminal/screen';
import { CURSOR } from '../terminals/types';
import { definitionOf } from './definitions';

const [RULE, TOP, BOTTOM] = ['─', '▄', '▀'].map((stroke) => stroke.repeat(40));
const GREY = /‹(.*?)›/g;

/** `▮` is the cursor, text in `«»` is dim, and text in `‹›` is grey. */
function read(agent, screen) {
  const marked = screen.replace('▮', CURSOR).replace(GREY, '$1').replace(/[«»]/g, '');
  const styled = screen
    .replace('▮', '')
    .replace(GREY, '\x1b[0;38;5;103m$1\x1b[0m')
    .replaceAll('«', '\x1b[0;2m')
    .replaceAll('»', '\x1b[0m');
  return definitionOf(agent).readInputBox(parseScreen(marked, styled));
}

// The shapes are those of the real agents, each with what its empty box shows.
const BOXES = {
  claude: [
    (text) => `❯ earlier\n\n${RULE}\n❯\u00a0${text.replace('\n', '\n  ')}\n${RULE}\n  ? for shortcuts`,
    '▮«Try "fix the build"»',
  ],
  cline: [(text) => `❯ earlier\n${RULE}\n❯ ${text.replace('\n', '\n  ')}\n${RULE}\n model`, '▮Ask anything...'],
  codex: [(text) => `› earlier\n\n› ${text.replace('\n', '\n  ')}\n\n  model · ~/code`, '▮«Ask Codex to do anything»'],
  copilot: [(text) => `╻${TOP}\n┃ ${text.replace('\n', '\n┃ ')}\n╹${BOTTOM}\n Interactive`, '▮'],
  gemini: [(text) => `${TOP}\n > ${text.replace('\n', '\n   ')}\n${BOTTOM}\n ~/code`, '▮  Type your message'],
  opencode: [
    (text) => `  ┃  earlier\n\n  ┃\n  ┃  ${text.replace('\n', '\n  ┃  ')}\n  ┃\n  ┃  Build\n  ╹${BOTTOM}`,
    '▮Ask anything…',
  ],
  pi: [(text) => `earlier\n${RULE}\n${text}\n${RULE}\n~/code`, '▮'],
  qwen: [(text) => `> earlier\n${RULE}\n> ${text.replace('\n', '\n  ')}\n${RULE}\n  code`, '▮H‹ello again›'],
};

describe.each(Object.entries(BOXES))('%s', (agent, [box, empty]) => {
  test('a placeholder is no draft, and typed text is one wherever the cursor is', () => {
    expect(read(agent, box(empty))).toEqual({ kind: 'empty' });
    for (const draft of ['half typed▮', '▮half typed', 'half\ntyped▮']) {
      expect(read(agent, box(draft))).toEqual({ kind: 'draft', text: 'half typed' });
    }
  });

  test("beside another split of tmux, the cursor's is read", () => {
    const rows = box(empty).split('\n');
    expect(read(agent, rows.map((row) => `${'$ make'.padEnd(20)}│${row}`).join('\n'))).toEqual({ kind: 'empty' });
  });

  test.each([
    '▮',
    'aider> ▮',
    `${RULE}\n\n Do you want to proceed?\n ▮❯ 1. Yes\n   2. No\n\n Esc to cancel`,
    '  Run this command?\n\n› 1. Yes, proceed\n  2. No\n\n  Press enter to confirm or esc to cancel▮',
    '  ┃  △ Permission required\n  ┃  ▮$ rm -r src\n  ┃\n  ┃   Allow once   Reject\n  ┃',
    `╭${RULE}╮\n│ Allow execution? │\n│ ● 1. Allow once │\n╰${RULE}╯\n▮`,
    `${box('')}\n\nContinue? [y/N] ▮`,
  ])('a dialog or another program is no input box: %#', (screen) => {
    expect(read(agent, screen)).toBeNull();
  });
});

test('OpenCode 2 is still loading while its box names no mode', () => {
  const [box, empty] = BOXES.opencode;
  expect(read('opencode', box(empty).replace('Build', ''))).toEqual({ kind: 'loading' });
});

test("Cline's first box is centred, and is not read while a dialog above it has the cursor", () => {
  const box = (text) => [RULE, `❯ ${text}`, RULE].map((row) => `        ${row}`).join('\n');
  expect(read('cline', box('▮What can I do for you?'))).toEqual({ kind: 'empty' });
  expect(read('cline', `Press Enter to open▮\n${box('What can I do for you?')}`)).toBeNull();
  expect(read('cline', box('What can I do for you?▮'))).toBeNull();
});

test("Qwen's box is read without the cursor, and a suggestion there has the colour of its hints", () => {
  const box = (text) => `${RULE}\n> ${text}\n${RULE}\n  code\n  Auto mode ‹(shift + tab to cycle)›▮`;
  expect(read('qwen', box('‹Run the tests›'))).toEqual({ kind: 'empty' });
  expect(read('qwen', box('Run the tests'))).toEqual({ kind: 'draft', text: 'Run the tests' });
});

test("Gemini's box is read without the cursor, which leaves it with the focus", () => {
  const [box] = BOXES.gemini;
  expect(read('gemini', `${box('  Type your message')}\n▮`)).toEqual({ kind: 'empty' });
  expect(read('gemini', `${box('half typed')}\n▮`)).toEqual({ kind: 'draft', text: 'half typed' });
  expect(read('gemini', `${TOP}\n > earlier\n${BOTTOM}\n✦ Answer\n▮`)).toBeNull();
});

test.each([
  ['claude', `${RULE}\n! ▮\n${RULE}`],
  ['qwen', `${RULE}\n! ▮\n${RULE}`],
  ['codex', '! ▮\n\n  model'],
  ['gemini', `${TOP}\n !   Type your shell command\n${BOTTOM}\n ~/code\n▮`],
  ['opencode', `  ┃  ▮\n  ┃\n  ┃  Shell\n  ╹${BOTTOM}`],
  ['copilot', `┃ ▮\n╹${BOTTOM}\n ← open sidebar · Shell · esc exit shell mode`],
  ['copilot', `┃ ▮\n╹${BOTTOM}\n Shell · Manual Approval`],
])('the shell mode of %s counts even when nothing is typed', (agent, screen) => {
  expect(read(agent, screen)).toEqual({ kind: 'shell' });
});

test('a tall draft in Codex is one also when it has scrolled to a blank line', () => {
  expect(read('codex', '›          «↑»\n  one\n\n  two▮\n\n  model')).toMatchObject({ kind: 'draft' });
});
