// Quitting says what it would lose, and never hangs on a home that cannot be written.
import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, isRunning, test } from './harness';
import { Chat } from './harness/chat';
import { installScriptedChat } from './stand-ins';

const refusal = (words) => ({ code: 1, stderr: expect.stringMatching(words) });

test('quit names what a read-only home has not saved, and saves it as soon as it can', async ({ codemux }) => {
  const home = codemux.codemuxHome;
  const mount = (...options) => spawnSync('mount', [...options, home]).status;
  mkdirSync(home);
  test.skip(mount('-t', 'tmpfs', 'tmpfs') !== 0, 'a disk of its own needs root on Linux');
  const remount = (mode) => expect.poll(() => mount('-o', `remount,${mode}`), { intervals: [20] }).toBe(0);
  try {
    // A disk cannot be made read-only while the chat keeper has its log open there.
    symlinkSync(codemux.folder('logs'), `${home}/logs`);
    installScriptedChat(codemux);
    await codemux.serve();
    const chat = await Chat.open(codemux, 'scripted');
    await chat.turn('say First.');
    await remount('ro');
    await chat.turn('say Second.');
    expect(await codemux.run(['quit'])).toMatchObject(refusal(/the chat in w1:p1.*not saved.*read-only.*--force/));
    await remount('rw');
    await codemux.cli('quit');

    await codemux.serve();
    await chat.expectText('Second.');
    await remount('ro');
    await chat.turn('say Third.');
    await codemux.cli('quit', '--force');
    expect(isRunning(codemux.pid)).toBe(false);
  } finally {
    await codemux.run(['quit', '--terminals', '--force']);
    spawnSync('umount', ['--lazy', home]);
  }
});
