import { mkdirSync, rmSync } from 'node:fs';
import { expect, isRunning, test } from './harness';
import { Chat } from './harness/chat';
import { installScriptedChat } from './stand-ins';

test('closing the window asks first if a chat cannot be saved, and leaves its agent at work', async ({
  codemux,
  window,
}) => {
  test.skip(process.platform === 'darwin', 'there the app outlives its window');
  installScriptedChat(codemux);
  await window.open();
  const chat = await Chat.open(codemux, 'scripted');
  await chat.submit('run-slow make');
  await chat.expectText('make (running)');
  const { pid, terminal_id } = await codemux.pane(chat.pane);
  const file = `${codemux.codemuxHome}/chats/${terminal_id}/chat.json`;
  rmSync(file);
  mkdirSync(file);
  await chat.call('draft', { text: 'Half a thought' });
  // Playwright cannot press the buttons of a native dialog.
  const closeAndPress = (label) =>
    window.electron.evaluate(
      ({ BrowserWindow, dialog }, button) =>
        new Promise((resolve) => {
          dialog.showMessageBox = async (_window, { detail, buttons }) => {
            resolve(detail);
            return { response: buttons.indexOf(button) };
          };
          BrowserWindow.getAllWindows()[0].close();
        }),
      label,
    );

  expect(await closeAndPress('Cancel')).toContain('the chat in w1:p1');
  expect([await codemux.status(chat.pane), window.page.isClosed()]).toEqual(['working', false]);
  await closeAndPress('Quit anyway');
  await expect.poll(() => isRunning(codemux.pid)).toBe(false);
  expect(isRunning(pid)).toBe(true);
});
