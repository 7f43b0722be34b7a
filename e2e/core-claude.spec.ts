// The real Claude Code where no window is needed: restarts, reboots, nested agents and its sandbox.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, isRunning } from './harness';
import { test } from './harness/claude';

test('monitoring, and a turn that finished while the app was closed, come back as they are', async ({
  claude,
  codemux,
}) => {
  await codemux.serve();
  const pane = await claude.start();
  await codemux.cli('send', pane, 'mock:bg bash job.sh');
  await claude.approve(pane);
  await codemux.until(pane, 'monitoring');
  await codemux.cli('seen', pane);

  await codemux.kill();
  await codemux.serve();
  expect(await codemux.json('status', pane)).toMatchObject({
    status: 'monitoring',
    state: 'idle',
    detail: 'Background job',
  });

  const { transcript } = await codemux.json('status', pane);
  await codemux.cli('quit');
  claude.releaseJob();
  await expect.poll(() => readFileSync(transcript, 'utf8')).toMatch(/task-notification.*Done\./s);
  await codemux.serve();
  await codemux.until(pane, 'review');
  await codemux.cli('seen', pane);

  await codemux.kill();
  await codemux.serve();
  expect(await codemux.json('status', pane)).toMatchObject({ status: 'idle', agent: 'claude' });
});

test('a script starts Claude, prompts it at once, waits, and reads the answer @full', async ({
  claude: _,
  codemux,
}) => {
  await codemux.serve();
  await codemux.workspace();
  await codemux.call('pane.create', { name: 'fixer', command: ['claude'] });
  const sent = await codemux.call('pane.send', { target: 'fixer', text: 'mock:plain', wait: true });
  expect(sent).toMatchObject({ status: 'review', detail: 'Hello from the mock.' });
  await codemux.expectText('fixer', 'Hello from the mock.');
});

test('monitoring comes back after later turns too, when Claude itself says done @full', async ({ claude, codemux }) => {
  await codemux.serve();
  const pane = await claude.start();
  await codemux.cli('send', pane, 'mock:bg sleep 600', '--wait');
  await codemux.cli('send', pane, 'mock:plain', '--wait');
  await codemux.cli('send', pane, 'mock:plain', '--wait');
  await codemux.kill();
  await codemux.serve();
  expect(await codemux.json('status', pane)).toMatchObject({
    status: 'monitoring',
    state: 'done',
    detail: 'Background job',
  });
});

test("send types nothing into Claude's menus or its editor @full", async ({ claude, codemux }) => {
  codemux.env.EDITOR = codemux.write('editor', '#!/bin/sh\necho editing\nread line\n', 0o755);
  await codemux.serve();
  const pane = await claude.start();
  const refusal = { code: 1, stderr: expect.stringContaining('a menu or an editor is open') };
  await codemux.cli('send', pane, '/model');
  await codemux.expectText(pane, 'Select model');
  expect(await codemux.run(['send', pane, 'mock:plain'])).toMatchObject(refusal);
  await codemux.cli('keys', pane, 'Escape');
  expect(await codemux.json('send', pane, 'mock:plain', '--wait')).toMatchObject({ status: 'review' });

  if (process.platform !== 'linux') return;
  await codemux.cli('keys', pane, 'C-g');
  await codemux.expectText(pane, 'editing');
  expect(await codemux.run(['send', pane, 'mock:plain'])).toMatchObject(refusal);
});

test('a question is back after Ctrl+Z and fg, and its turn is followed to the end @full', async ({
  claude,
  codemux,
}) => {
  await codemux.serve();
  const pane = await claude.start();
  expect((await codemux.run(['send', pane, 'mock:bash bash job.sh', '--wait'])).code).toBe(4);
  await codemux.expectText(pane, 'Do you want to');
  await codemux.cli('keys', pane, 'C-z');
  await codemux.until(pane, 'unknown');
  expect(await codemux.pane(pane)).toMatchObject({ agent: 'claude', resume: null });
  expect((await codemux.run(['send', pane, 'hello'])).stderr).toContain('suspended');

  await codemux.shell(pane, 'fg');
  expect(await codemux.until(pane, 'permission')).toMatchObject({ detail: 'Run: bash job.sh' });
  claude.releaseJob();
  await claude.approve(pane);
  expect(await codemux.until(pane, 'review')).toMatchObject({ detail: 'Done.' });
});

test('Ctrl+Z and fg work on a Claude that Codemux started @full', async ({ claude, codemux }) => {
  await codemux.serve();
  const { pane_id: pane } = await codemux.call('workspace.create', { path: codemux.project, agent: 'claude' });
  await claude.ready(pane);
  await codemux.cli('keys', pane, 'C-z');
  await codemux.expectText(pane, 'Stopped');
  await codemux.cli('keys', pane, 'f', 'g', 'Enter');
  await expect(() => codemux.cli('send', pane, 'mock:plain', '--wait', '--timeout', '5')).toPass();
  await codemux.until(pane, 'review');
});

test('a continued session can be resumed before any prompt, but not over a running job @full', async ({
  claude,
  codemux,
}) => {
  await codemux.serve();
  await claude.print('mock:plain', codemux.env);
  const [transcript] = readdirSync(path.join(codemux.home, '.claude/projects'), { recursive: true }).filter((name) =>
    name.endsWith('.jsonl'),
  );
  const pane = await claude.start({ command: `sleep 600 & claude --resume ${path.basename(transcript, '.jsonl')}` });
  const { pid, key } = await codemux.json('status', pane);
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => codemux.pane(pane)).toMatchObject({ resume: { command: `claude --resume ${key}` } });
  expect((await codemux.run(['pane', 'resume', pane])).stderr).toContain('resuming would end "sleep 600"');
});

test('a nested Claude neither ends the turn nor takes the pane @full', async ({ claude, codemux }) => {
  await codemux.serve();
  const pane = await claude.start();
  const { key } = await codemux.json('status', pane);
  codemux.write(path.join(codemux.project, 'nest.sh'), 'claude -p mock:plain </dev/null\nbash job.sh\n');
  await codemux.cli('send', pane, 'mock:bash bash nest.sh');
  await claude.approve(pane);

  const heard = async () => (await codemux.json('explain', pane)).evidence.map(({ what }) => what).join('\n');
  await expect.poll(heard, { timeout: 40_000 }).toMatch(/Stop hook \(ignored.*SessionEnd hook \(ignored/s);
  expect(await codemux.json('status', pane)).toMatchObject({ status: 'working', agent: 'claude', key });
  claude.releaseJob();
  await codemux.until(pane, 'review');
  expect(await codemux.alerts(pane)).toEqual(['needs_you', 'finished']);

  await codemux.cli('send', pane, '/exit');
  await expect.poll(() => codemux.pane(pane)).toMatchObject({ busy: false, status: 'review', resume: null });
});

test('after a reboot or a close a session resumes in its folder, with its options and without its prompt or secrets', async ({
  claude,
  codemux,
}) => {
  const sub = codemux.folder('code/project/sub');
  claude.trust(sub);
  await codemux.serve();
  const pane = await codemux.workspace();
  codemux.write(path.join(codemux.project, 'secret'), 'hunter2');
  await codemux.shell(
    pane,
    'cd sub; FOO=1 DB_PW=$(cat ../secret) claude --model opus --permission-mode manual mock:plain',
  );
  const { key, pid } = await codemux.until(pane, 'review', 40);

  await codemux.reboot();
  await expect.poll(() => isRunning(pid)).toBe(false);
  await codemux.serve();
  await expect
    .poll(() => codemux.pane(pane))
    .toMatchObject({
      status: 'review',
      title: expect.stringMatching(/Mock session|mock:plain/),
      cwd: sub,
      resume: { agent: 'claude', command: `claude --model opus --permission-mode manual --resume ${key}` },
    });
  await codemux.expectText(pane, 'Hello from the mock.');

  expect((await codemux.pane(pane)).resume.omitted).toEqual(['the variable DB_PW']);
  await codemux.cli('pane', 'resume', pane, '--force');
  await claude.ready(pane);
  const resumed = await codemux.json('status', pane);
  expect(resumed).toMatchObject({ key, cwd: sub, agent: 'claude' });
  if (process.platform === 'linux') expect(readFileSync(`/proc/${resumed.pid}/environ`, 'utf8')).toContain('FOO=1');
  const saved = path.join(codemux.codemuxHome, 'panes');
  expect(
    readdirSync(saved)
      .map((name) => readFileSync(path.join(saved, name), 'utf8'))
      .join(),
  ).not.toMatch(/hunter2|sk-ant/);

  await codemux.cli('pane', 'close', pane);
  await codemux.cli('pane', 'reopen');
  await codemux.cli('pane', 'resume', pane);
  await claude.ready(pane);
  expect(await codemux.json('status', pane)).toMatchObject({ key, cwd: sub, status: 'review' });

  await codemux.call('settings.update', { auto_resume: true });
  await codemux.reboot();
  await codemux.serve();
  await claude.ready(pane);
  expect(await codemux.json('status', pane)).toMatchObject({ key, status: 'review' });
});

test('Claude works as ever with Codemux closed, and with its files deleted', async ({ claude, codemux }) => {
  await codemux.serve();
  await codemux.cli('quit');
  const env = { ...codemux.env, CODEMUX_HOOK_PORT: '1', CODEMUX_SESSION_ID: 'term_0' };
  expect(readFileSync(path.join(codemux.home, '.claude/settings.json'), 'utf8')).toContain('notify.sh');
  expect(await claude.print('mock:plain', env)).toEqual({ stdout: 'Hello from the mock.\n', stderr: '' });
  rmSync(codemux.codemuxHome, { recursive: true });
  expect(await claude.print('mock:plain', env)).toEqual({ stdout: 'Hello from the mock.\n', stderr: '' });
});

test("monitor start gets out of Claude's sandbox @full", async ({ claude, codemux }) => {
  const sandboxWorks = spawnSync('bwrap', ['--ro-bind', '/', '/', '--unshare-net', 'socat', '-V']).status === 0;
  test.skip(!sandboxWorks, 'the sandbox needs bubblewrap, socat and namespaces');
  codemux.write(
    '.claude/settings.json',
    JSON.stringify({ sandbox: { enabled: true, allowUnsandboxedCommands: false } }),
  );
  await codemux.serve();
  const pane = await claude.start();
  await codemux.cli('send', pane, 'mock:bash codemux monitor start --reason "the deploy"');
  await claude.approve(pane);
  const { transcript, detail } = await codemux.until(pane, 'monitoring');
  expect(detail).toBe('the deploy');
  expect(readFileSync(transcript, 'utf8')).toContain('codemux-monitor start');
});
