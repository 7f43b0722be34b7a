// The whole app with the macOS way of reading processes, on Linux's ps and lsof.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { processInfo } from '../main/system/processes';
import { startFamily } from './chat.fixture';
import { expect, ROOT, test } from './harness';
import { Chat } from './harness/chat';
import { isRunning } from './harness/instance';
import { installSparrow, say } from './sparrow.fixture';
import { installScriptedChat } from './stand-ins';

test.skip(process.platform !== 'linux' || !existsSync('/usr/bin/lsof'), 'needs Linux with lsof');

test.beforeEach(({ codemux }) => {
  const tools = codemux.folder('tools');
  codemux.env.CODEMUX_TEST_MACOS_TOOLS = tools;
  const tool = (name, script) => codemux.write(`tools/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
  const trouble = `[ -e ${tools}/fail ] && exit 1; while [ -e ${tools}/hang ]; do : >${tools}/hung; sleep 0.05; done`;
  tool('ps', `${trouble}; exec ps "$@"`);
  tool('lsof', `${trouble}; while [ -e ${tools}/hang-lsof ]; do sleep 0.05; done; exec lsof "$@"`);
  tool('osascript', `exec ${process.execPath} ${ROOT}/e2e/stand-ins/osascript.mjs "$@"`);
  installSparrow(codemux);
});

/** The launch options are read in the background, and only the pane's file shows when that has ended. */
function savedCommand(codemux) {
  const folder = path.join(codemux.codemuxHome, 'panes');
  const file = readdirSync(folder).find((name) => name.endsWith('.json'));
  return JSON.parse(readFileSync(path.join(folder, file), 'utf8')).resumable?.command;
}

test('an agent outlives a ps that fails or hangs and a change of zone, and resumes as launched @full', async ({
  codemux,
}) => {
  const cwd = codemux.folder('Résumé 日本');
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, `cd '${cwd}'; DEBUG=1 sparrow --model 'very small'`);
  await expect.poll(() => codemux.pane(pane)).toMatchObject({ agent: 'sparrow', cwd });
  await say(codemux, pane, 'prompt');
  await codemux.until(pane, 'working');
  await expect.poll(() => savedCommand(codemux)).toContain('very small');

  const hang = codemux.write('tools/hang', '');
  await codemux.cli('keys', pane, 'enter');
  await expect.poll(() => existsSync(path.join(codemux.home, 'tools/hung'))).toBe(true);
  expect(await codemux.cli('read', pane), 'the app and the keeper still answer').toContain('sent prompt.');
  const fail = codemux.write('tools/fail', '');
  rmSync(hang);
  await codemux.cli('quit');
  codemux.env.TZ = 'Asia/Kathmandu';
  await codemux.serve();
  await say(codemux, pane, 'other');
  expect(await codemux.json('status', pane), 'not Failed').toMatchObject({ agent: 'sparrow', status: 'working' });
  rmSync(fail);
  await say(codemux, pane, 'end');
  await codemux.until(pane, 'review');

  await codemux.reboot();
  await codemux.serve();
  expect((await codemux.pane(pane)).resume.command).toMatch(/sparrow --model 'very small' --session s1$/);
  await codemux.cli('pane', 'resume', pane);
  await expect.poll(() => codemux.pane(pane)).toMatchObject({ agent: 'sparrow', cwd });
  const { pid } = await codemux.pane(pane);
  expect(readFileSync(`/proc/${processInfo(pid).foregroundGroup}/environ`, 'utf8')).toContain('DEBUG=1');
});

test('launch options that were still unread when the app died are read after the next turn @full', async ({
  codemux,
}) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, "sparrow --model 'very small'");
  await expect.poll(() => codemux.pane(pane)).toMatchObject({ agent: 'sparrow' });
  const hang = codemux.write('tools/hang-lsof', '');
  await say(codemux, pane, 'prompt');
  await expect.poll(() => savedCommand(codemux)).toEqual(['sparrow', '--session', 's1']);
  await codemux.kill();
  rmSync(hang);
  await codemux.serve();
  await say(codemux, pane, 'end');
  await expect.poll(() => savedCommand(codemux)).toContain('very small');
});

test('a new job is seen by Stop and by closing, and a killed agent fails', async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  const startJob = async (name) => {
    await codemux.shell(pane, `nohup sleep 600 >/dev/null 2>&1 & echo ${name}=$!`);
    await codemux.expectText(pane, new RegExp(`${name}=\\d+`));
    return Number((await codemux.text(pane)).match(`${name}=(\\d+)`)[1]);
  };
  const watched = await startJob('watched');
  await codemux.call('monitor.start', { target: pane, pid: watched });
  await codemux.call('monitor.stop_all', { target: pane });
  expect(isRunning(watched)).toBe(false);

  const job = await startJob('job');
  expect(await codemux.call('pane.risks', { target: pane })).toMatchObject({ running: ['sleep 600'] });
  await codemux.shell(pane, 'sparrow');
  await say(codemux, pane, 'prompt');
  process.kill((await codemux.until(pane, 'working')).pid, 'SIGKILL');
  await codemux.until(pane, 'error');
  await codemux.call('pane.close', { target: pane });
  await expect.poll(() => isRunning(job)).toBe(false);
});

test('closing a chat ends an orphan that has left its process group', async ({ codemux }) => {
  installScriptedChat(codemux);
  await codemux.serve();
  const chat = await Chat.open(codemux, 'scripted');
  const family = await startFamily(chat);
  await codemux.call('pane.close', { target: chat.pane });
  expect(family.filter(isRunning)).toEqual([]);
});
