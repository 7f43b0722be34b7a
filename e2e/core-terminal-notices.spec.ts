// Bells and OSC 9, 99 and 777 from programs that report no status.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { createInterface } from 'node:readline';
import { controlSocket } from '../main/system/home';
import { Client } from '../protocol/client';
import { expect, test } from './harness';
import { tmuxOf } from './harness/multiplexers';
import { puppet } from './harness/puppet';

const BELL = 'A program rang the bell.';

const noticesOf = async (codemux, pane) =>
  (await codemux.call('inbox.list', { unresolved: true })).flatMap((item) => (item.pane_id === pane ? item.text : []));
const expectNotices = (codemux, pane, texts) =>
  expect.poll(() => noticesOf(codemux, pane), { intervals: [100] }).toEqual(texts);

const ttyOf = (pid) => `/dev/${execFileSync('ps', ['-o', 'tty=', '-p', String(pid)], { encoding: 'utf8' }).trim()}`;

/** Notices are raised in order, so once this one is there, earlier output of any pane has been judged. */
async function settle(codemux) {
  const pane = await codemux.workspace(codemux.project, { command: ['printf', String.raw`\033]9;Last words\007`] });
  await expectNotices(codemux, pane, ['Last words']);
}

/** A window that only collects its alerts. */
async function attachWindow(codemux) {
  const alerts = [];
  const socket = createConnection(controlSocket(codemux.codemuxHome)).on('error', () => {});
  codemux.cleanUps.push(() => socket.destroy());
  const client = new Client(
    (request) => socket.write(`${JSON.stringify(request)}\n`),
    ({ event, data }) => event === 'alert' && alerts.push(data),
  );
  createInterface(socket).on('line', (line) => client.receive(JSON.parse(line)));
  await client.call('window.attach', {});
  return { alerts, call: (method, params) => client.call(method, params) };
}

test('a bell or a notification becomes a notice, unless it is seen, noise or a second alert', async ({ codemux }) => {
  await codemux.serve();
  const window = await attachWindow(codemux);
  const [pane, muted, typing] = [await codemux.workspace(), await codemux.workspace(), await codemux.workspace()];
  const agent = await puppet(codemux);
  await codemux.call('workspace.mute', { workspace_id: muted.split(':')[0], muted: true });
  await codemux.expectText(typing, '$');

  await codemux.call('terminal.input', { pane_id: typing, data: 'no-such-command\t' });
  await agent.prompt();
  writeFileSync(ttyOf(agent.pid), '\x07\x1b]9;Claude is waiting\x07');
  await codemux.shell(muted, String.raw`printf '\a'`);
  await codemux.shell(pane, String.raw`printf '\a\033]777;notify;Build;<b>$(done)</b>\a'`);
  await expectNotices(codemux, pane, ['Build: <b>$(done)</b>']);
  await expectNotices(codemux, muted, [BELL]);
  await settle(codemux);
  expect([await noticesOf(codemux, typing), await noticesOf(codemux, agent.pane)]).toEqual([[], []]);
  expect(window.alerts.map(({ body }) => body)).toEqual(['Build: <b>$(done)</b>', 'Last words']);

  // A look closes the pane's notices, and what rings meanwhile raises none.
  await window.call('workspace.activate', { workspace_id: pane.split(':')[0] });
  await window.call('window.focus', { focused: true });
  await expectNotices(codemux, pane, []);
  await codemux.shell(pane, String.raw`printf '\a%s\n' ran{g,}`);
  await codemux.expectText(pane, 'rang');
  await window.call('window.focus', { focused: false });
  await settle(codemux);
  expect(await noticesOf(codemux, pane)).toEqual([]);
});

test('a flood leaves a few notices, and one from while the app was away comes once @full', async ({ codemux }) => {
  await codemux.serve();
  const [flooding, away] = [await codemux.workspace(), await codemux.workspace()];
  await codemux.shell(flooding, String.raw`printf '\a\033]9;Step %s\a' $(seq 20000)`);
  await expect.poll(() => noticesOf(codemux, flooding)).toContain('Step 20000');
  expect((await noticesOf(codemux, flooding)).length).toBeLessThanOrEqual(5);

  const tty = ttyOf((await codemux.pane(away)).pid);
  await codemux.kill();
  writeFileSync(tty, '\x1b]99;;Deployed\x1b\\');
  await codemux.serve();
  await expectNotices(codemux, away, ['Deployed']);
  await codemux.call('inbox.clear');
  await codemux.kill();
  await codemux.serve();
  await settle(codemux);
  expect(await noticesOf(codemux, away)).toEqual([]);
});

test('endless bells and random bytes stay within the limit, and hold up no other pane @full', async ({ codemux }) => {
  await codemux.serve();
  const [bells, noise] = [await codemux.workspace(), await codemux.workspace()];
  await codemux.shell(bells, String.raw`yes $'\a'`);
  await codemux.shell(noise, 'cat /dev/urandom');
  await expectNotices(codemux, bells, [BELL]);
  await expect.poll(() => noticesOf(codemux, noise)).not.toEqual([]);
  await settle(codemux);
  expect(await noticesOf(codemux, bells)).toEqual([BELL]);
  expect((await noticesOf(codemux, noise)).length).toBeLessThanOrEqual(5);
});

test('tmux passes bells on, and wrapped notifications, but a hidden agent rings for nothing @full', async ({
  codemux,
}) => {
  const tmux = tmuxOf(codemux);
  await codemux.serve();
  const pane = await tmux.session('one', codemux.project);
  const agent = await puppet(codemux, pane);
  await agent.finish();
  await tmux.window(pane, 'one', codemux.project);
  await expect.poll(async () => (await codemux.json('status')).sessions).toMatchObject([{ status: 'review' }]);
  await expect.poll(async () => (await codemux.json('status', pane)).agent).toBeNull();
  writeFileSync(ttyOf(agent.pid), '\x07');
  await settle(codemux);
  expect(await noticesOf(codemux, pane)).toEqual([]);

  await agent.prompt();
  await codemux.shell(pane, String.raw`printf '\a'`);
  await expectNotices(codemux, pane, [BELL]);
  tmux.run('set', '-g', 'allow-passthrough', 'on');
  await codemux.shell(pane, String.raw`printf '\033Ptmux;\033\033]9;Built\a\033\\'`);
  await expectNotices(codemux, pane, ['Built', BELL]);
});
