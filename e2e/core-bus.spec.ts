import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { CLI, expect, ROOT, test } from './harness';
import { needs } from './harness/needs';
import { puppet } from './harness/puppet';

const OFTEN = { intervals: [30] };
const stateFile = (codemux) => path.join(codemux.codemuxHome, 'state.json');
const stored = (codemux) => JSON.parse(readFileSync(stateFile(codemux), 'utf8'));
const listed = async (codemux) => (await codemux.json('status')).sessions.map(({ key, status }) => `${key} ${status}`);
const report = (codemux, key, state, ...more) =>
  codemux.cli('report', '--key', key, '--agent', 'job', '--state', state, ...more);

/** Runs a command that prints JSON lines, and gives the list that they are added to. */
function follow(codemux, file, ...args) {
  const child = spawn(file, args, { env: codemux.env, detached: true });
  codemux.cleanUps.push(() => process.kill(-child.pid));
  const lines = [];
  createInterface(child.stdout).on('line', (line) => lines.push(JSON.parse(line)));
  return lines;
}
const watch = (codemux, ...target) => follow(codemux, process.execPath, CLI, 'watch', ...target);

test('a write of state.json that fails is made again, with no further change', async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  const complaints = async () =>
    (await codemux.call('window.attach')).notices.filter(({ text }) => text.includes('state.json'));
  rmSync(stateFile(codemux));
  mkdirSync(stateFile(codemux));
  await codemux.call('monitor.start', { target: pane, reason: 'CI' });
  await expect.poll(complaints, OFTEN).toHaveLength(1);
  rmSync(stateFile(codemux), { recursive: true });
  await expect.poll(complaints, OFTEN).toEqual([]);
  expect(stored(codemux).sessions).toMatchObject([{ pane_id: pane, status: 'monitoring' }]);
});

for (const app of ['closed', 'open']) {
  test(`with the app ${app}, entries are reported, awaited, seen, go stale and are removed`, async ({ codemux }) => {
    if (app === 'open') await codemux.serve();
    const all = watch(codemux);
    await expect.poll(() => all, OFTEN).toMatchObject([{ version: 1, sessions: [] }]);
    const blocked = codemux.json('wait', '--blocked');
    await report(codemux, 'a', 'working', '--title', 'Nightly\x1b[31m', '--detail', 'step 1');
    await report(codemux, '../b', 'blocked', '--detail', 'Ship it?');
    expect(await blocked).toMatchObject({
      key: '../b',
      agent: 'job',
      state: 'blocked',
      status: 'permission',
      unseen: false,
      source: 'manual',
    });
    if (app === 'open') await expect(codemux.cli('read', 'a')).rejects.toThrow("outside Codemux's panes");
    expect(stored(codemux)).toMatchObject({
      version: 1,
      crook: { engine: 1 },
      sessions: [{ key: '../b' }, { key: 'a' }],
    });
    expect((await codemux.run(['status', 'job'])).stderr).toMatch(/matches .*a \(working, "Nightly/);

    const settled = codemux.json('wait', 'a');
    await report(codemux, 'a', 'done');
    expect(await settled).toMatchObject({ status: 'review', title: 'Nightly [31m' });
    expect(await settled).not.toHaveProperty('detail');
    await codemux.cli('seen', '--all');
    expect(await listed(codemux)).toEqual(['../b permission', 'a idle']);
    expect((await codemux.run(['wait', 'a', '--until', 'working', '--timeout', '0.1'])).code).toBe(3);

    const one = watch(codemux, 'a');
    await expect.poll(() => one.length, OFTEN).toBe(1);
    await report(codemux, 'a', 'working', '--ttl', '2');
    const written = readFileSync(stateFile(codemux), 'utf8');
    await codemux.until('a', 'unknown');
    await expect.poll(() => one.at(-1), OFTEN).toMatchObject({ state: 'unknown', status: 'unknown' });
    expect(await listed(codemux)).toEqual(['../b permission', 'a unknown']);
    if (app === 'open') {
      expect(await codemux.cli('explain', 'a')).toMatch(
        /^a: unknown\. .*`codemux report`, \d+s ago, and has gone stale/,
      );
      expect(await codemux.cli('explain', '../b')).toMatch(/^\.\.\/b: permission\. .*s ago\.\n$/);
    }
    expect(readFileSync(stateFile(codemux), 'utf8')).toBe(written);

    await codemux.cli('report', '--key', 'a', '--state', 'gone');
    await expect.poll(() => one.map(({ state }) => state), OFTEN).toEqual(['idle', 'working', 'unknown', 'gone']);
    await expect.poll(() => all.at(-1).sessions, OFTEN).toMatchObject([{ key: '../b' }]);
  });
}

// A starting app passes through the two other cases. 200 processes would starve any test beside them.
const STORMS = [
  { reporters: 25, app: 'starting', tag: [] },
  ...['starting', 'closed', 'open'].map((app) => ({ reporters: 200, app, tag: ['@alone', '@full'] })),
];

for (const { reporters, app, tag } of STORMS) {
  test(`${reporters} reports at once, with the app ${app}, are all kept, and no reader sees half a file`, {
    tag,
  }, async ({ codemux }) => {
    test.setTimeout(240_000);
    await report(codemux, 'first', 'idle');
    if (app === 'open') await codemux.serve();
    const keys = Array.from({ length: reporters }, (_, index) => `job ${index}`);
    const reports = Promise.all(keys.map((key) => report(codemux, key, 'done')));
    const started = app === 'starting' && codemux.serve();
    let isOver = false;
    const end = () => (isOver = true);
    reports.then(end, end);
    for (let most = 0; !isOver; await sleep(5)) {
      const count = stored(codemux).sessions.length;
      if (count < most) throw new Error(`state.json went from ${most} entries to ${count}`);
      most = count;
    }
    await reports;
    expect(stored(codemux).sessions.map(({ key }) => key)).toEqual([...keys, 'first']);
    await started;
    expect(await listed(codemux)).toEqual([...keys.map((key) => `${key} review`), 'first idle']);
  });
}

test("once the app has gone, a pane's live state is not presented as current, and a look is kept", async ({
  codemux,
}) => {
  await codemux.serve();
  const [asking, done] = [await puppet(codemux), await puppet(codemux)];
  await asking.prompt();
  await asking.ask('rm -r dist');
  await done.finish();
  await codemux.cli('pane', 'rename', done.pane, 'fixer');
  const statuses = () => stored(codemux).sessions.map(({ pane_id, status, title }) => [pane_id, status, title]);
  await expect.poll(statuses, OFTEN).toEqual([
    [asking.pane, 'permission', 'Fix the build'],
    [done.pane, 'review', 'fixer'],
  ]);
  const seen = watch(codemux, asking.pane);
  await expect.poll(() => seen.length, OFTEN).toBe(1);

  await codemux.kill();
  await expect.poll(() => seen.map(({ status }) => status), OFTEN).toEqual(['permission', 'unknown']);
  expect((await codemux.run(['wait', '--blocked', '--timeout', '0.1'])).code).toBe(3);
  expect((await codemux.run(['wait', asking.pane, '--timeout', '0.1'])).code).toBe(3);
  expect(await codemux.status('fixer')).toBe('review');
  await codemux.cli('seen', 'fixer');
  expect(statuses().map(([, status]) => status)).toEqual(['unknown', 'idle']);

  const finished = codemux.until(asking.pane, 'review');
  await codemux.serve();
  await asking.hook('Stop');
  await finished;
  expect(await codemux.status('fixer')).toBe('idle');
});

test('state.json stops showing a live status after a crash, with no command run', async ({ codemux }) => {
  await codemux.serve();
  await (await puppet(codemux)).prompt();
  const statuses = () => stored(codemux).sessions.map(({ status }) => status);
  await expect.poll(statuses, OFTEN).toEqual(['working']);
  await codemux.kill();
  await expect.poll(statuses, OFTEN).toEqual(['unknown']);
});

test('wrong reports are refused with the cause, and odd files cost only themselves', async ({ codemux }) => {
  const refusal = async (...args) => Object.values(await codemux.run(['report', ...args])).join(' ');
  expect(await refusal('--key', 'a', '--agent', 'x', '--state', 'busy')).toMatch(/^2 .*one of blocked/);
  expect(await refusal('--key', 'a', '--state', 'done')).toMatch(/^2 .*--agent/);
  expect(await refusal('--key', '', '--agent', 'x', '--state', 'done')).toMatch(/^2 .*1 to 200/);

  await report(codemux, 'a', 'done');
  const folder = path.join(codemux.codemuxHome, 'bus');
  writeFileSync(path.join(folder, readdirSync(folder)[0]), '{"version":1,"ent');
  writeFileSync(stateFile(codemux), 'rubbish');
  writeFileSync(path.join(folder, '.lock'), String(2 ** 22 + 1));
  await report(codemux, 'b', 'done');
  expect(stored(codemux).sessions).toMatchObject([{ key: 'b' }]);
  expect(readdirSync(folder).filter((name) => name.includes('damaged'))).toHaveLength(1);

  writeFileSync(stateFile(codemux), '{"version":2}');
  expect(await refusal('--key', 'c', '--agent', 'x', '--state', 'done')).toMatch(/^1 .*newer Codemux/);
  expect([await listed(codemux), stored(codemux)]).toEqual([['b review'], { version: 2 }]);
});

test("herdr's agents are mirrored, once or all the time, and never twice @full", async ({ codemux }) => {
  const agents = [
    {
      pane_id: 'w1:p1',
      agent: 'claude',
      display_agent: 'Claude Code',
      agent_status: 'done',
      state_change_seq: 4,
      name: 'fix',
      terminal_title_stripped: 'CI',
    },
    { pane_id: 'w1:p2', agent: 'codex', agent_status: 'working', agent_session: { value: 'own' } },
    { pane_id: 'w1:p3', agent: 'amp', agent_status: 'blocked' },
    { rubbish: true },
  ];
  const herdr = createServer((socket) =>
    socket.once('data', () => socket.end(`${JSON.stringify({ id: '', result: { agents } })}\n`)),
  );
  await once(herdr.listen(path.join(codemux.folder('.config/herdr'), 'herdr.sock')), 'listening');
  codemux.cleanUps.push(() => herdr.close());
  await report(codemux, 'own', 'idle');
  await codemux.run(['report', '--key', 'amp', '--agent', 'amp', '--state', 'idle'], {
    env: { HERDR_PANE_ID: 'w1:p3' },
  });

  expect(await codemux.json('sync-herdr')).toEqual({ agents: 3 });
  expect(await listed(codemux)).toEqual(['herdr:w1:p1 review', 'amp idle', 'own idle']);
  const entry = await codemux.json('status', 'claude');
  expect(entry).toMatchObject({ source: 'herdr', title: 'fix · CI', stale_after: entry.updated_at + 60 });
  await codemux.cli('seen', 'herdr:w1:p1');
  await codemux.cli('sync-herdr');
  expect(await codemux.status('herdr:w1:p1')).toBe('idle');

  await codemux.serve();
  await codemux.call('settings.update', { sync_herdr: true });
  agents[0].state_change_seq = 6;
  await codemux.until('herdr:w1:p1', 'review');
  herdr.close();
  await expect.poll(() => listed(codemux)).toEqual(['amp idle', 'own idle']);
  expect(await codemux.run(['sync-herdr'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('cannot ask herdr'),
  });
});

test("the manual's recipes work for tmux and Waybar @full", async ({ codemux }) => {
  needs('jq', 'tmux');
  const manual = readFileSync(path.join(ROOT, 'docs/bus.md'), 'utf8');
  const block = (language) => manual.match(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's'))[1];
  codemux.write('.config/codemux-line.jq', block('jq'));
  codemux.write('.tmux.conf', block('tmux'));
  codemux.write('bin/codemux', `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`, 0o755);
  codemux.env.PATH = `${codemux.folder('bin')}:${codemux.env.PATH}`;

  const bar = follow(codemux, 'sh', '-c', JSON.parse(block('json'))['custom/codemux'].exec);
  await expect.poll(() => bar, OFTEN).toEqual([{ text: '', class: 'idle', tooltip: '' }]);
  await report(codemux, 'a', 'blocked', '--title', '<b>');
  for (const key of ['b', 'c']) await report(codemux, key, 'working');
  const tooltip = 'permission job &lt;b&gt;\nworking job b\nworking job c';
  await expect.poll(() => bar.at(-1), OFTEN).toEqual({ text: '!1 ▶2', class: 'permission', tooltip });

  const socket = path.join(codemux.root, 'tmux.sock');
  codemux.cleanUps.push(() =>
    promisify(execFile)('tmux', ['-S', socket, 'kill-server'], { env: codemux.env }).catch(() => {}),
  );
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, `PATH=~/bin:$PATH tmux -S ${socket}`);
  await codemux.expectText(pane, '!1 ▶2');
});

test('a long title is cut in the table, and whole in the JSON', async ({ codemux }) => {
  const title = 'word '.repeat(20).trim();
  await report(codemux, 'a', 'done', '--title', title, '--detail', 'Shipped.');
  expect(await codemux.cli('status')).toMatch(/^a {2}review {2}job {2}[a-z ]{30,40}… {2}Shipped\.\n$/);
  expect(await codemux.json('status', 'a')).toMatchObject({ title });
});
