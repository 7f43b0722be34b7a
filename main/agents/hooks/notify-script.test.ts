import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { allProcesses, argvOf } from '../../system/processes';
import { listenForHooks } from '../../system/rpc/hook-listener';
import { hookCommand, powerShellCommand } from '../shared/install/command';
import { reportsEverywhere } from '../shared/install/records';
import { POWERSHELL_NOTIFIER, writeNotifier } from './notifier';
import { bundle, listen, sandbox, start } from './sandbox.fixture';

const QUIET = { code: 0, stdout: '', stderr: '', inputError: null };
const STOP = { hook_event_name: 'Stop' };
const megabytes = (count) => JSON.stringify({ text: 'x'.repeat(count * 1024 * 1024) });
const groupOf = (child) => allProcesses().filter(({ group }) => group === child.pid);
const find = (tool) => execFileSync('/bin/sh', ['-c', `command -v ${tool} || :`], { encoding: 'utf8' }).trim();

const build = mkdtempSync(path.join(tmpdir(), 'hooks-app-'));
const appProgram = path.join(build, 'app.cjs');
beforeAll(() =>
  bundle(
    `import { homePaths } from '../../system/home';
     import { startHookServer } from './server';
     const onHook = ({ payload }) => console.log(payload.hook_event_name);
     startHookServer({ paths: homePaths(process.argv[2]), onHook }).then(({ port }) => console.log(port));`,
    appProgram,
  ),
);
afterAll(() => rmSync(build, { recursive: true }));

/** A hook server in a process of its own, which can be frozen or killed. */
async function startApp({ paths, env }) {
  const app = start(process.execPath, [appProgram, paths.home], { env });
  const [port] = await once(app.child.stdout, 'data');
  return { ...app, port: Number(port) };
}

/** Somebody else's server, which counts its visitors. */
async function stranger(port = 0) {
  const seen = { connections: 0 };
  const server = createServer((socket) => {
    seen.connections++;
    socket.destroy();
  }).listen(port, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return Object.assign(seen, { port: server.address().port });
}

/** Sets up a keeper that was killed, one that holds `terminal-1` and one that does not, and takes them away in turn. */
async function checkKeepersComeFirst(pane, fire) {
  const { calls } = await listen(pane.paths);
  const [folder, heard] = [path.join(pane.paths.hooks, 'keepers'), []];
  mkdirSync(folder);
  const publish = (name, { port, secret }, pid, terminals) =>
    writeFileSync(path.join(folder, name), `1 ${port} ${secret} ${pid} \n${terminals}\n`);
  for (const [name, terminals] of [
    ['2', 'terminal-0 terminal-1'],
    ['3', 'terminal-11'],
  ]) {
    const listener = await listenForHooks(() => heard.push(name));
    onTestFinished(listener.close);
    publish(name, listener, process.pid, terminals);
  }
  const [other, killed] = [await stranger(), spawn('true')];
  await once(killed, 'close');
  publish('1', { port: other.port, secret: 'old' }, killed.pid, 'terminal-1');

  for (const name of ['2', '3', '1']) {
    await fire();
    rmSync(path.join(folder, name));
  }
  expect([heard, calls.length, other.connections]).toEqual([['2', '3'], 1, 0]);
}

/** A pane with only these tools on its PATH, in which `fire` runs the registered command as an agent does. */
function paneWith(tools) {
  const box = sandbox();
  writeNotifier(box.paths);
  for (const tool of tools) symlinkSync(find(tool), path.join(box.bin, tool));
  const paneEnv = { ...box.env, LANG: 'C.UTF-8', CODEMUX_HOOK_PORT: '1', CODEMUX_SESSION_ID: 'terminal-1' };
  const begin = (input = JSON.stringify(STOP), env = {}) =>
    start('/bin/sh', ['-c', hookCommand('claude')], { input, env: { ...paneEnv, ...env } });
  async function fire(input, env) {
    const { child, done } = begin(input, env);
    const result = await done;
    expect(result).toMatchObject(QUIET);
    expect(result.ms).toBeLessThan(2000);
    await expect.poll(() => groupOf(child), { timeout: 500 }).toEqual([]);
  }
  return { ...box, paneEnv, begin, fire, secretFile: path.join(box.paths.hooks, 'secret') };
}

describe.skipIf(process.platform === 'win32').each([
  ['bash', ['bash', 'cat']],
  ['curl', ['curl', 'cat']],
])('the hook command, through %s', (_name, tools) => {
  test('delivers the event, its pane and the agent’s variables before it exits', async () => {
    const pane = paneWith(tools);
    const { calls } = await listen(pane.paths);
    const payload = { prompt: 'żółw 🐢 100%s \\n `id` $(id) "quoted"\n' };
    await pane.fire(`${JSON.stringify(payload, null, 2)}\n`, { CLAUDE_PID: '42', CLAUDE_CODE_ENTRYPOINT: 'cli' });
    await pane.fire();
    const caller = { agent: 'claude', terminalId: 'terminal-1', pid: expect.any(Number) };
    expect(calls).toEqual([
      { ...caller, payload, env: { CLAUDE_PID: '42', CLAUDE_CODE_ENTRYPOINT: 'cli' } },
      { ...caller, payload: STOP, env: {} },
    ]);
  });

  test('delivers 5 MB, and swallows what is too large to deliver', async () => {
    const pane = paneWith(tools);
    const { calls } = await listen(pane.paths);
    await pane.fire(megabytes(9));
    await pane.fire(megabytes(5));
    expect(calls.map(({ payload }) => payload.text.length)).toEqual([5 * 1024 * 1024]);
  });

  test('goes to the keeper that holds the pane, or else to any that lives, or else to the app', async () => {
    const pane = paneWith(tools);
    await checkKeepersComeFirst(pane, pane.fire);
  });

  test('finds a home that was moved', async () => {
    const [pane, elsewhere] = [paneWith(tools), paneWith([])];
    const { calls } = await listen(elsewhere.paths);
    await pane.fire(undefined, { CODEMUX_HOME: elsewhere.paths.home });
    expect(calls).toHaveLength(1);
  });

  test.each([
    ['without CODEMUX_HOOK_PORT', { CODEMUX_HOOK_PORT: undefined }],
    ['without CODEMUX_SESSION_ID', { CODEMUX_SESSION_ID: undefined }],
    ['when a variable would break out of its header', { CLAUDE_PID: '1\r\nCodemux-Claude-Entrypoint: cli' }],
  ])('sends nothing %s', async (_case, env) => {
    const pane = paneWith(tools);
    const { calls } = await listen(pane.paths);
    await pane.fire(megabytes(1), env);
    expect(calls).toEqual([]);
  });

  test('delivers from outside a pane for an agent that reports everywhere, and for no other', async () => {
    const pane = paneWith(tools);
    const { calls } = await listen(pane.paths);
    const outside = { CODEMUX_HOOK_PORT: undefined, CODEMUX_SESSION_ID: undefined };
    reportsEverywhere.set(pane.paths, 'codex', true);
    await pane.fire('{"n":1}', outside);
    reportsEverywhere.set(pane.paths, 'claude', true);
    await pane.fire('{"n":2}', outside);
    expect(calls).toMatchObject([{ terminalId: null, payload: { n: 2 } }]);
  });

  test('goes straight to the published port, past the inherited one and any proxy', async () => {
    const pane = paneWith(tools);
    const { calls } = await listen(pane.paths);
    const other = await stranger();
    const proxy = `http://127.0.0.1:${other.port}`;
    pane.write(path.join(pane.home, '.curlrc'), `connect-to = "::127.0.0.1:${other.port}"\n`);
    await pane.fire(undefined, { CODEMUX_HOOK_PORT: String(other.port), http_proxy: proxy, ALL_PROXY: proxy });
    expect([calls.length, other.connections]).toEqual([1, 0]);
  });

  test('sends nothing to the next owner of a closed app’s port', async () => {
    const pane = paneWith(tools);
    const server = await listen(pane.paths);
    await server.close();
    const other = await stranger(server.port);
    await pane.fire(megabytes(5), { CODEMUX_HOOK_PORT: String(server.port) });
    expect(other.connections).toBe(0);
  });

  test('sends nothing to the next owner of a killed app’s port', async () => {
    const pane = paneWith(tools);
    const app = await startApp(pane);
    app.child.kill('SIGKILL');
    await app.done;
    const other = await stranger(app.port);
    await pane.fire(megabytes(5), { CODEMUX_HOOK_PORT: String(app.port) });
    expect([existsSync(pane.secretFile), other.connections]).toEqual([true, 0]);
  });

  test.runIf(process.platform === 'linux')('does not take a later process with the same pid for the app', async () => {
    const pane = paneWith(tools);
    const { calls } = await listen(pane.paths);
    pane.write(pane.secretFile, pane.read(pane.secretFile).replace(/\d+\n$/, '1\n'));
    await pane.fire();
    expect(calls).toEqual([]);
  });

  test('gives up on a frozen app in time, even with 5 MB', async () => {
    const pane = paneWith(tools);
    const app = await startApp(pane);
    app.child.kill('SIGSTOP');
    await pane.fire(megabytes(5));
  });

  test('shows the secret on no command line, and its event still reaches an app that thaws', async () => {
    const pane = paneWith(tools);
    const app = await startApp(pane);
    app.child.kill('SIGSTOP');
    const { child, done } = pane.begin();
    const commandLines = new Set();
    const watch = setInterval(() => {
      for (const { pid } of groupOf(child)) commandLines.add(argvOf(pid).join(' '));
    }, 50);
    expect(await done.finally(() => clearInterval(watch))).toMatchObject(QUIET);
    expect([...commandLines].join('\n')).toContain('notify.sh');
    expect([...commandLines].join('\n')).not.toContain(pane.read(pane.secretFile).split(' ')[1]);

    app.child.kill('SIGCONT');
    expect(String(await once(app.child.stdout, 'data'))).toBe('Stop\n');
  });
});

describe.skipIf(process.platform === 'win32')('the hook command', () => {
  test('is harmless when Codemux is gone from disk', async () => {
    const pane = paneWith(['bash', 'cat']);
    rmSync(pane.paths.home, { recursive: true });
    await pane.fire(megabytes(5));
  });

  test.each([16_383, 16_384, 16_385])('delivers %i bytes, around the point where it starts a reader', async (bytes) => {
    const pane = paneWith(['bash', 'cat']);
    const { calls } = await listen(pane.paths);
    const payload = { text: `${' '.repeat(bytes - 15)}🐢` };
    await pane.fire(JSON.stringify(payload));
    expect(calls).toMatchObject([{ payload }]);
  });

  test('is harmless with no tools at all', async () => {
    const pane = paneWith([]);
    await listen(pane.paths);
    // More than a pipe holds, so that a script which leaves it unread always fails.
    await pane.fire(megabytes(0.25));
  });

  test.each([0, 100_000])('gives up on input that stalls after %i bytes', async (bytes) => {
    const pane = paneWith(['bash', 'cat']);
    // Not Node's own pipe, which it closes when the child exits: that would release a reader that was left behind.
    const writer = spawn(find('cat'));
    onTestFinished(() => void writer.kill());
    writer.stdin.write('x'.repeat(bytes));
    const child = spawn('/bin/sh', ['-c', hookCommand('claude')], {
      detached: true,
      env: pane.paneEnv,
      stdio: [writer.stdout, 'ignore', 'ignore'],
    });
    expect(await once(child, 'exit')).toEqual([0, null]);
    await expect.poll(() => groupOf(child), { timeout: 500 }).toEqual([]);
  });

  test('is not swayed by the user’s shell options and start-up files', async () => {
    const pane = paneWith(['bash', 'cat']);
    const { calls } = await listen(pane.paths);
    const startup = path.join(build, 'startup.sh');
    pane.write(startup, 'exit 3\n');
    await pane.fire(undefined, { BASH_ENV: startup, SHELLOPTS: 'errexit:nounset:noclobber', POSIXLY_CORRECT: '1' });
    expect(calls).toHaveLength(1);
  });

  test('works where sh is bash, as on macOS', async () => {
    const pane = paneWith(['cat']);
    const { calls } = await listen(pane.paths);
    const options = { argv0: 'sh', input: '{}', env: pane.paneEnv, cwd: pane.paths.hooks };
    expect(await start(find('bash'), ['notify.sh', 'claude'], options).done).toMatchObject(QUIET);
    expect(calls).toHaveLength(1);
  });
});

describe.runIf(process.platform !== 'win32' && find('pwsh'))('the PowerShell command', () => {
  function powerShellPane() {
    const pane = paneWith([]);
    writeFileSync(path.join(pane.paths.hooks, 'notify.ps1'), POWERSHELL_NOTIFIER);
    const pwshEnv = { PATH: process.env.PATH, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
    const args = ['-NoProfile', '-NonInteractive', '-Command', powerShellCommand('claude')];
    async function fire(input, env = {}) {
      const { child, done } = start(find('pwsh'), args, { input, env: { ...pane.paneEnv, ...pwshEnv, ...env } });
      expect(await done).toMatchObject(QUIET);
      return child.pid;
    }
    return { ...pane, fire };
  }

  test('delivers from a pane, and from elsewhere only when asked to', async () => {
    const pane = powerShellPane();
    const { calls } = await listen(pane.paths);
    const pid = await pane.fire('{"prompt":"żółw 🐢"}', { CLAUDE_PID: '42' });
    await pane.fire('{"n":1}', { CODEMUX_HOOK_PORT: undefined });
    reportsEverywhere.set(pane.paths, 'claude', true);
    await pane.fire('{"n":2}', { CODEMUX_HOOK_PORT: undefined, CODEMUX_HOME: pane.paths.home, HOME: pane.bin });
    expect(calls).toEqual([
      { agent: 'claude', terminalId: 'terminal-1', pid, payload: { prompt: 'żółw 🐢' }, env: { CLAUDE_PID: '42' } },
      { agent: 'claude', terminalId: null, pid: expect.any(Number), payload: { n: 2 }, env: {} },
    ]);
  });

  test('goes to the keeper that holds the pane, or else to any that lives, or else to the app', async () => {
    const pane = powerShellPane();
    await checkKeepersComeFirst(pane, () => pane.fire('{}'));
  });

  test('is harmless when the app is frozen, killed or gone from disk', async () => {
    const pane = powerShellPane();
    const app = await startApp(pane);
    app.child.kill('SIGSTOP');
    await pane.fire(megabytes(5));
    app.child.kill('SIGKILL');
    await app.done;
    const other = await stranger(app.port);
    await pane.fire(megabytes(5));
    expect(other.connections).toBe(0);
    rmSync(pane.paths.home, { recursive: true });
    await pane.fire(megabytes(5));
  });
});
