// The macOS file on outputs in the formats of a Mac's tools, and on this machine's lsof.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MacOS } from './macos';
import { run } from './run';

// Only pids that exist are answered for.
const AGENT = process.pid;
const SHELL = process.ppid;
const STARTED = String(Date.UTC(2026, 2, 8, 9, 5, 7) / 1000);
const TABLE = `    1     0     1     0 ??       Ss   Sun Mar  1 07:00:01 2026     /sbin/launchd
${SHELL}     1 ${SHELL} ${AGENT} ttys003  Ss   Sun Mar  8 09:00:00 2026     -zsh
${AGENT} ${SHELL} ${AGENT} ${AGENT} ttys003  T+   Sun Mar  8 09:05:07 2026     claude --add-dir My Project
`;

function mac(outputs = {}) {
  const answers = { ps: TABLE, ...outputs };
  const tool = vi.fn(async (file, ...rest) => {
    const answer = answers[file];
    return typeof answer === 'function' ? answer(file, ...rest) : answer ? { output: answer, code: 0 } : null;
  });
  return { platform: new MacOS(tool), tool, answers };
}

function kernelBlock(argv, variables) {
  const count = Buffer.alloc(4);
  count.writeInt32LE(argv.length);
  const strings = ['/opt/homebrew/bin/claude', '', '', ...argv, ...variables, '', 'ptr_munge='];
  return Buffer.concat([count, Buffer.from(strings.join('\0'))]).toString('base64');
}

test('the table gives parents, groups, terminals and start times, and no locale or zone reaches ps', async () => {
  vi.stubEnv('LC_ALL', 'de_DE.UTF-8');
  vi.stubEnv('TZ', 'Asia/Kathmandu');
  onTestFinished(() => vi.unstubAllEnvs());
  const { platform, tool } = mac();
  expect(await platform.refresh()).toBe(true);
  expect(platform.info(AGENT)).toEqual({
    pid: AGENT,
    parent: SHELL,
    group: AGENT,
    session: null,
    tty: '/dev/ttys003',
    foregroundGroup: AGENT,
    stopped: true,
    started: STARTED,
  });
  expect(platform.all()[0]).toMatchObject({ pid: 1, tty: null, foregroundGroup: -1 });
  const [, , env] = tool.mock.calls[0];
  expect([env.TZ, env.LANG, env.LC_ALL]).toEqual(['UTC0', 'C', undefined]);
});

test('only proof makes a process dead', async () => {
  const { platform, answers } = mac({ ps: null });
  const agent = { pid: AGENT, started: STARTED };
  expect([await platform.refresh(), platform.hasEnded(agent)]).toEqual([false, false]);
  answers.ps = TABLE;
  await platform.refresh();
  for (answers.ps of [null, 'ps: out of memory', () => ({ output: TABLE.split('\n')[0], code: 1 })]) {
    expect([await platform.refresh(), platform.hasEnded(agent)]).toEqual([false, false]);
    expect(platform.info(AGENT).started).toBe(STARTED);
  }
  expect(platform.hasEnded({ pid: AGENT, started: '1000' }), 'its pid was given to another').toBe(true);
  expect(platform.hasEnded({ pid: spawnSync('true').pid, started: '' })).toBe(true);
  answers.ps = TABLE.replace('T+', 'Z+');
  await platform.refresh();
  expect(platform.hasEnded(agent), 'a zombie').toBe(true);
});

test('a start time that the first release saved matches in any language and zone', async () => {
  const { platform } = mac();
  await platform.refresh();
  const saved = ['Sun Mar  8 01:05:07 2026', 'So  8 Mär 14:50:07 2026', 'Sun Mar  8 09:05:08 2026'];
  expect(saved.map((started) => platform.hasEnded({ pid: AGENT, started }))).toEqual([false, false, true]);
});

test('a hundred callers share one ps and one lsof, and no read starts a program', async () => {
  const { platform, tool } = mac({ lsof: `p${SHELL}\nfcwd\nn/Users/me\np${AGENT}\nfcwd\nn/a\nf0\nn/dev/ttys003\n` });
  await Promise.all(Array.from({ length: 100 }, () => platform.refresh()));
  await Promise.all(Array.from({ length: 100 }, (_, index) => platform.loadOpenFiles([index % 2 ? AGENT : SHELL])));
  expect([platform.cwd(SHELL), platform.cwd(AGENT), platform.stream(AGENT, 0), platform.environment(AGENT)]).toEqual([
    '/Users/me',
    '/a',
    '/dev/ttys003',
    null,
  ]);
  expect(tool.mock.calls.map(([file]) => file)).toEqual(['ps', 'lsof']);
});

test('arguments and variables with spaces come whole from the kernel', async () => {
  const argv = ['claude', '--add-dir', 'My Project'];
  const { platform } = mac({ osascript: `${AGENT} ${kernelBlock(argv, ['HOME=/Users/Zoë B', 'A=b c=d'])}\n` });
  await platform.refresh();
  await platform.loadArgsAndEnv([AGENT]);
  await platform.refresh();
  expect(platform.commandLine(AGENT)).toEqual({ argv, accuracy: 'exact' });
  expect(platform.environment(AGENT)).toEqual({ HOME: '/Users/Zoë B', A: 'b c=d' });
});

test('without osascript, arguments are known to be split, and ps gives the variables', async () => {
  const withVariables = `${AGENT} claude --add-dir My Project HOME=/Users/Zoë B TERM=xterm\n`;
  const { platform } = mac({ ps: (_, args) => ({ output: args.includes('-E') ? withVariables : TABLE, code: 0 }) });
  await platform.refresh();
  await platform.loadArgsAndEnv([AGENT]);
  expect(platform.commandLine(AGENT)).toEqual({ argv: ['claude', '--add-dir', 'My', 'Project'], accuracy: 'split' });
  expect(platform.environment(AGENT)).toEqual({ HOME: '/Users/Zoë B', TERM: 'xterm' });
});

test.skipIf(spawnSync('lsof', ['-v']).error)('the real lsof gives a folder whose name is not ASCII', async () => {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'cmx-')));
  const cwd = path.join(root, 'Résumé 日本語 🙂\tx');
  mkdirSync(cwd);
  const child = spawn('sleep', ['60'], { cwd });
  onTestFinished(() => {
    child.kill();
    rmSync(root, { recursive: true });
  });
  await once(child, 'spawn');
  const { platform } = mac({ ps: TABLE.replaceAll(String(AGENT), child.pid), lsof: run });
  await platform.refresh();
  await platform.loadOpenFiles([child.pid]);
  expect(platform.cwd(child.pid)).toBe(cwd);
});
