import { expect, test } from 'vitest';
import { CURSOR } from '../terminals/types';
import { draftOn } from './draft';

const [RULE, TOP, BOTTOM] = ['─', '▄', '▀'].map((stroke) => stroke.repeat(40));
const on = (screen) => draftOn(screen.replace('▮', CURSOR));

// The shapes are those of the real agents.
const BOXES = {
  claude: (text) => `❯ earlier\n\n${RULE}\n❯\u00a0${text.replace('\n', '\n  ')}\n${RULE}\n  ? for shortcuts`,
  codex: (text) => `› earlier\n\n› ${text.replace('\n', '\n  ')}\n\n  model · ~/code`,
  gemini: (text) => `${TOP}\n > ${text.replace('\n', '\n   ')}\n${BOTTOM}\n ~/code`,
  opencode: (text) =>
    `  ┃  earlier\n\n  ┃            Panel\n  ┃  ${text.replace('\n', '\n  ┃  ')}\n  ┃  Build\n  ╹${BOTTOM}`,
  pi: (text) => `earlier\n${RULE}\n${text}\n${RULE}\n~/code`,
};

test.each(Object.entries(BOXES))('in the box of %s, only what is before the cursor is a draft', (_, box) => {
  expect(on(box('▮Try "fix the build"'))).toBeNull();
  expect(on(box('half typed▮'))).toEqual({ kind: 'text', text: 'half typed' });
  expect(on(box('one\ntwo▮')).text).toMatch(/^one/);
});

test("Gemini's box is read without the cursor, which leaves it with the focus", () => {
  expect(on(`${BOXES.gemini('  Type your message')}\n▮`)).toBeNull();
  expect(on(`${BOXES.gemini('half typed')}\n▮`)).toEqual({ kind: 'text', text: 'half typed' });
  expect(on(`${TOP}\n > earlier\n${BOTTOM}\n✦ Answer\n▮`)).toBeNull();
});

test("Copilot's footer tells a draft that is after the cursor", () => {
  expect(on(`┃ ▮half typed\n╹${BOTTOM}\n Interactive · @ files`)).toEqual({ kind: 'text', text: 'half typed' });
});

test.each([
  `${RULE}\n! ▮\n${RULE}`,
  `${TOP}\n !   Type your shell command\n${BOTTOM}\n ~/code\n▮`,
  `  ┃  ▮\n  ┃\n  ┃  Shell\n  ╹${BOTTOM}`,
  `┃ ▮\n╹${BOTTOM}\n ← open sidebar · Shell · esc exit shell mode`,
])('shell mode counts even when nothing is typed: %#', (screen) => {
  expect(on(screen)).toEqual({ kind: 'shell' });
});

test.each([
  '> earlier\nanswer\n▮',
  '> earlier\n▮\nfooter',
  'aider> ▮',
  `${RULE}\nYou: ▮\n${RULE}`,
  `${RULE}\n❯ no cursor\n${RULE}`,
])('an unknown shape holds up no prompt: %j', (screen) => {
  expect(on(screen)).toBeNull();
});
