// One Codemux with a throw-away home and its own environment. Tests drive it through the command or the socket.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { allProcesses, endProcesses, environmentOf, processInfo } from '../../main/system/processes';
import { reachApp } from '../../main/system/rpc/control-client';
import { CodemuxError } from '../../protocol/errors';
import { expect } from './expect';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = path.join(ROOT, 'dist/cli.cjs');
/** The benchmarks set no `CODE_CACHE`, so they start Codemux as users do. */
const NODE_FLAGS = process.env.CODE_CACHE ? [`--require=${path.join(ROOT, 'e2e/harness/code-cache.cjs')}`] : [];

const PASSED_ON = [
  'CODE_CACHE',
  'DISPLAY',
  'XAUTHORITY',
  'ELECTRON_OVERRIDE_DIST_PATH',
  'SystemRoot',
  'ComSpec',
  'PATHEXT',
];
const SYSTEM_PATH = [path.dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];

export const isRunning = (pid) => processInfo(pid) !== null;

export class Instance {
  /** The command that `cli` runs. Tests of installed copies replace it. */
  command = [process.execPath, ...NODE_FLAGS, CLI];

  /** Functions that `dispose` runs, once the app and its terminals have ended. */
  cleanUps = [];

  constructor(homeName = 'home') {
    this.root = realpathSync(mkdtempSync(path.join(tmpdir(), 'cmx-')));
    this.home = path.join(this.root, homeName);
    this.codemuxHome = path.join(this.home, '.codemux');
    this.env = {
      ...Object.fromEntries(PASSED_ON.filter((name) => process.env[name]).map((name) => [name, process.env[name]])),
      HOME: this.home,
      USERPROFILE: this.home,
      PATH: process.platform === 'win32' ? process.env.PATH : SYSTEM_PATH.join(path.delimiter),
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
      GIT_AUTHOR_NAME: 'Test',
      GIT_AUTHOR_EMAIL: 'test@example.com',
      GIT_COMMITTER_NAME: 'Test',
      GIT_COMMITTER_EMAIL: 'test@example.com',
    };
    this.write('.bashrc', "PS1='$ '\n");
    this.write('.bash_profile', '. ~/.bashrc\n');
    this.project = this.folder('code/project');
  }

  /** Makes a folder under the home. */
  folder(name) {
    const folder = path.join(this.home, name);
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** Writes a file under the home, or at an absolute path. */
  write(name, content, mode = 0o644) {
    const file = path.resolve(this.home, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
    return file;
  }

  git(folder, ...args) {
    return execFileSync('git', args, { cwd: folder, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  /** Makes a repository with one commit on `main`. */
  repository(name) {
    const folder = this.folder(name);
    this.write(path.join(folder, 'README.md'), 'one\ntwo\n');
    this.git(folder, 'init', '--initial-branch=main');
    this.git(folder, 'add', '.');
    this.git(folder, 'commit', '-m', 'Begin');
    return folder;
  }

  /** Runs `codemux`, and returns its exit code and output, also when it fails. */
  run(args, { input = '', env = {}, cwd = this.project } = {}) {
    const [file, ...first] = this.command;
    return new Promise((resolve) => {
      const options = { cwd, env: { ...this.env, ...env }, maxBuffer: 2 ** 26 };
      const child = execFile(file, [...first, ...args], options, (error, stdout, stderr) =>
        resolve({ code: error ? error.code : 0, stdout, stderr }),
      );
      child.stdin.on('error', () => {}).end(input);
    });
  }

  /** Runs `codemux`, which must succeed, and returns its output. */
  async cli(...args) {
    const { code, stdout, stderr } = await this.run(args);
    if (code !== 0) throw new Error(`codemux ${args.join(' ')} exited with ${code}: ${stderr}`);
    return stdout;
  }

  async json(...args) {
    const end = args.includes('--') ? args.indexOf('--') : args.length;
    return JSON.parse(await this.cli(...args.slice(0, end), '--json', ...args.slice(end)));
  }

  /** Starts `codemux serve`, and returns its address. */
  async serve(args = ['serve']) {
    const [file, ...first] = this.command;
    const child = spawn(file, [...first, ...args], { cwd: this.project, env: this.env });
    this.pid = child.pid;
    this.log = '';
    this.url = await new Promise((resolve, reject) => {
      child.stderr.on('data', (data) => (this.log += data));
      child.stdout.on('data', (data) => resolve(String(data).match(/http:\S+/)?.[0]));
      once(child, 'close').then(() => reject(new Error(`codemux serve exited: ${this.log}`)));
    });
    return this.url;
  }

  /** Ends the app at once, as a crash would. */
  async kill() {
    process.kill(this.pid, 'SIGKILL');
    await expect.poll(() => isRunning(this.pid), { intervals: [10] }).toBe(false);
  }

  /** The process that holds the terminals: the parent of any pane's shell. */
  async keeperPid() {
    const [{ pid }] = await this.call('pane.list');
    return processInfo(pid).parent;
  }

  /** Ends the app and the keeper, and then every other process of this home, as a system shutdown does. */
  async reboot() {
    const keeper = await this.keeperPid();
    for (const pid of [this.pid, keeper]) process.kill(pid, 'SIGTERM');
    await expect.poll(() => isRunning(this.pid) || isRunning(keeper), { intervals: [20] }).toBe(false);
    await this.killRemainingProcesses();
  }

  /** This test's processes, which are those whose HOME is this instance's. */
  processes() {
    return allProcesses().filter(({ pid }) => environmentOf(pid).HOME === this.home);
  }

  /** Kills this test's processes. An agent that is still starting or exiting would write into the home as it is removed. */
  async killRemainingProcesses() {
    for (let left = this.processes(); left.length > 0; left = this.processes()) await endProcesses(left, 'SIGKILL');
  }

  /** Adds a workspace, waits for its shell's prompt, and returns the pane's id. */
  async workspace(folder = this.project, options = {}) {
    const { pane_id } = await this.call('workspace.create', { path: folder, ...options });
    await this.expectText(pane_id, '$');
    return pane_id;
  }

  /** Types a command into a pane's shell. */
  shell(pane, command) {
    return this.call('pane.send', { target: pane, text: command, shell: true });
  }

  async text(pane) {
    return (await this.call('pane.text', { target: pane, lines: 10_000 })).text;
  }

  async expectText(pane, expected, options) {
    const screen = expect.poll(() => this.text(pane), { intervals: [50], ...options });
    await (expected instanceof RegExp ? screen.toMatch(expected) : screen.toContain(expected));
  }

  /** Waits for the status, or for one of several, and returns the pane's entry. Only the command can wait while the app is not running. */
  until(pane, status, seconds = 20) {
    const until = [status].flat();
    return this.call('status.wait', { target: pane, until, timeout_ms: seconds * 1000 }).catch((error) => {
      if (error.code !== 'unavailable') throw error;
      return this.json('wait', pane, '--until', until.join(), '--timeout', String(seconds));
    });
  }

  async status(pane) {
    return (await this.json('status', pane)).status;
  }

  async pane(id) {
    return (await this.call('pane.list')).find(({ pane_id }) => pane_id === id);
  }

  /** When the pane's status began, which only a window is told. */
  async since(pane) {
    return (await this.call('window.attach')).panes.find(({ id }) => id === pane).status.since;
  }

  async evidence(pane) {
    return (await this.call('status.explain', { target: pane })).evidence;
  }

  /** The alerts that the reducer has decided on, oldest first. */
  async alerts(pane) {
    return (await this.evidence(pane)).flatMap(({ alert }) => alert ?? []);
  }

  /** Calls a method of the control socket. Prefer this to `cli` where the command is not under test: it starts no process. */
  async call(method, params = {}) {
    const app = await reachApp(this.codemuxHome);
    if (!app) throw new CodemuxError('unavailable', 'Codemux is not running');
    return app.client.call(method, params).finally(app.close);
  }

  /** The notices of the app's internal errors. The app carries on after one, but the test must fail. */
  async internalErrors() {
    const { notices = [] } = await this.call('window.attach').catch(() => ({}));
    return notices.filter(({ text }) => text.includes('a fault of its own'));
  }

  /** Ends the app and its terminals. Only the command can end terminals whose app has gone or hangs. */
  async quitWithTerminals() {
    try {
      const { pid } = await this.call('app.health');
      await this.call('app.quit', { terminals: true, force: true });
      await expect.poll(() => isRunning(pid), { intervals: [10] }).toBe(false);
    } catch {
      const quit = () => this.run(['quit', '--terminals', '--force'], { cwd: this.root });
      const { code } = await quit();
      if (code !== 0 && this.pid && isRunning(this.pid)) await this.kill().then(quit);
    }
  }

  async dispose() {
    await this.quitWithTerminals();
    for (const cleanUp of this.cleanUps) await cleanUp();
    await this.killRemainingProcesses();
    // Chromium's helpers hide their environment, so they are not found above, and may write once more as they exit.
    await expect(() => rmSync(this.root, { recursive: true, force: true })).toPass({ timeout: 10_000 });
  }
}
