import { expect, isRunning, test } from './harness';
import { Chat } from './harness/chat';
import { installScriptedChat } from './stand-ins';

test('closing the window while a chat works asks first', async ({ codemux, window }) => {
  test.skip(process.platform === 'darwin', 'there the app outlives its window');
  installScriptedChat(codemux);
  await window.open();
  const chat = await Chat.open(codemux, 'scripted');
  await chat.submit('run-slow make');
  await chat.expectText('make (running)');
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

  expect(await closeAndPress('Cancel')).toContain("Scripted's turn in w1:p1");
  expect([await codemux.status(chat.pane), window.page.isClosed()]).toEqual(['working', false]);
  await closeAndPress('Quit anyway');
  await expect.poll(() => isRunning(codemux.pid)).toBe(false);
});
