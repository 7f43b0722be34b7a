// Starts what the benchmarks compare, each in a throw-away home: Codemux, the bare window of bench/bare, and tmux.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import path from 'node:path';
import { _electron } from '@playwright/test';
import { test as base, expect, Instance, ROOT } from '../e2e/harness';
import { argvOf, descendantsOf, processInfo } from '../main/system/processes';
import { inSeries } from './measure';

export const BARE = path.join(ROOT, 'bench/bare');
/** The size of the bare window's terminal. A pane in Codemux's window is at least this large. */
export const SIZE = { cols: 140, rows: 42 };
export const OFTEN = { intervals: [20] };

const ELECTRON = createRequire(import.meta.url)('electron');

export const test = base.extend({
  /** Both windows draw terminals with the DOM, so that a benchmark can read what was painted. */
  codemux: ({ codemux }, use) => {
    codemux.write('.codemux/settings.json', JSON.stringify({ version: 1, drawing: 'dom' }));
    return use(codemux);
  },

  /** A second home, for the baseline. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  other: async ({}, use) => {
    const other = new Instance();
    await use(other);
    await other.dispose();
  },
});

/** Starts an Electron app under Playwright, which can see what the app paints. */
export async function launchWithPlaywright(app, home) {
  const electron = await _electron.launch({ args: [app], env: home.env, cwd: home.project, colorScheme: 'dark' });
  home.cleanUps.push(() => electron.close().catch(() => {}));
  return { electron, page: await electron.firstWindow() };
}

/** Starts an Electron app without Playwright, whose debugger would take memory and time. */
export function launchPlain(app, home, options = []) {
  const args = [...options, app, ...(process.getuid() === 0 ? ['--no-sandbox'] : [])];
  const child = spawn(ELECTRON, args, { env: home.env, cwd: home.project, stdio: 'ignore' });
  home.pid = child.pid;
  const exited = once(child, 'exit');
  const end = () => child.kill() && exited;
  home.cleanUps.push(end);
  return { pid: child.pid, end };
}

export const waitForApp = (codemux) =>
  expect.poll(() => codemux.call('app.health').catch(() => null), OFTEN).toBeTruthy();

/** The pids of an Electron process and its helpers, without the programs that run in its terminals. */
export const electronPidsOf = (pid) =>
  [pid, ...descendantsOf(pid).map((child) => child.pid)].filter((each) =>
    /electron|\/proc\/self/.test(argvOf(each)[0]),
  );

/** The pids of the app, Chromium's helpers and the keeper. */
export async function processesOf(codemux) {
  const { pid } = await codemux.call('app.health');
  const pane = (await codemux.call('pane.list')).find((each) => each.pid);
  return [...new Set([...electronPidsOf(pid), processInfo(pane.pid).parent])];
}

/** Adds panes, each in a workspace of its own, and waits for their prompts. The oldest pane is put on screen. */
export async function addPanes(codemux, count) {
  const panes = await inSeries(count, async () => {
    const { pane_id } = await codemux.call('workspace.create', { path: codemux.project });
    return pane_id;
  });
  for (const pane of panes) await codemux.expectText(pane, '$');
  await codemux.call('pane.activate', { target: (await codemux.call('pane.list')).at(-1).pane_id });
  return panes;
}

/** Only an attached client can resize a terminal. This client disconnects at once, so the pane stays hidden. */
export const giveBaselineSize = (codemux, pane_id) => codemux.call('terminal.attach', { pane_id, ...SIZE });

export const enter = (codemux, pane_id, line) => codemux.call('terminal.input', { pane_id, data: `${line}\r` });

export function tmuxIn(home) {
  const config = home.write('tmux.conf', 'set -g history-limit 10000\nset -g status off\n');
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', path.join(home.root, 'tmux'), '-f', config, ...args], {
      // A shell would write its history into a home that is being removed.
      env: { ...home.env, HISTFILE: '/dev/null' },
      cwd: home.project,
      encoding: 'utf8',
    }).trim();
  /** Opens a detached session, and returns a function that types a line into it. */
  const open = () => {
    const session = tmux('new-session', '-dP', '-x', String(SIZE.cols), '-y', String(SIZE.rows));
    return (line) => tmux('send-keys', '-t', session, line, 'Enter');
  };
  open();
  home.cleanUps.push(() => tmux('kill-server'));
  return { open, pid: Number(tmux('display', '-p', '#{pid}')) };
}
