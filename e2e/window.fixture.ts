// What the specs of the window and its terminals share.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { shortcutOf } from '../protocol/commands';
import { test as base, expect, paneIn } from './harness';

export { card, expect, paneIn } from './harness';

const MAC = process.platform === 'darwin';

export const test = base.extend({
  /** Terminals are drawn with the DOM, where a test can read them. */
  page: async ({ codemux, window }, use) => {
    codemux.write('.codemux/settings.json', JSON.stringify({ version: 1, drawing: 'dom' }));
    await use(await window.open());
  },

  /** The id of a pane whose shell is at its prompt, on screen and with the keyboard. */
  pane: async ({ codemux, page }, use) => {
    await use(await openWorkspace(codemux, page));
  },
});

/** The id of the pane with this number in the same workspace. */
export const paneBeside = (pane, number) => pane.replace(/\d+$/, number);

export const screenOf = (page, pane) => paneIn(page, pane).locator('.xterm-rows');

export async function expectPrompt(page, pane) {
  await expect(screenOf(page, pane)).toContainText('$');
  await expectKeyboardIn(page, pane);
}

export const expectKeyboardIn = (page, pane) => expect(paneIn(page, pane).locator('textarea')).toBeFocused();

export async function openWorkspace(codemux, page, options = {}) {
  const { pane_id } = await codemux.call('workspace.create', { path: codemux.project, activate: true, ...options });
  await expectPrompt(page, pane_id);
  return pane_id;
}

/** Presses a command's default key. */
export function press(page, command) {
  const keys = shortcutOf(command, {}, MAC)
    .replace('Ctrl', 'Control')
    .replace('Cmd', 'Meta')
    .replace(/\+(Left|Right|Up|Down)$/, '+Arrow$1');
  return page.keyboard.press(keys);
}

export async function enter(page, line) {
  await page.keyboard.insertText(line);
  await page.keyboard.press('Enter');
}

/** Makes a pane's foreground program report a status, and keep running. */
export function report(codemux, pane_id, state, message = '') {
  const text = Buffer.from(message).toString('base64');
  const data = `printf '\\e]7501;state=${state}:app=claude-code:msg=${text}\\a'; cat\r`;
  return codemux.call('terminal.input', { pane_id, data });
}

/** Starts a program that prints `output` and then records every byte it gets; gives a function that reads them. */
export async function recordInput(codemux, page, pane, output = '') {
  const log = codemux.write('input.log', '');
  const outputFile = codemux.write('output.txt', `${output}recording`);
  await enter(page, `clear; stty raw -echo; cat ~/${path.basename(outputFile)}; cat > ~/input.log`);
  await expect(screenOf(page, pane)).toContainText('recording');
  return () => readFileSync(log, 'utf8');
}

export const eventually = (read) => expect.poll(read, { intervals: [25] });

/** The middle of the first character of `text` on a terminal's screen. */
export async function pointAt(page, pane, text) {
  let box = null;
  // A row that is redrawn just as it is measured has no box.
  await eventually(async () => (box = await screenOf(page, pane).getByText(text).first().boundingBox())).not.toBeNull();
  return [box.x + 4, box.y + box.height / 2];
}
