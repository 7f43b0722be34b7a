// A real agent, from e2e/agents, in a Codemux's home and against a mock model. Each subclass says how its agent differs.
import { appendFileSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { argvOf, processInfo } from '../../../main/system/processes';
import { Chat } from '../chat';
import { expect } from '../expect';
import { ROOT } from '../instance';

/** `--latest` names another folder. */
const FOLDER = process.env.AGENTS_FOLDER ?? path.join(ROOT, 'e2e/agents');
export const MODULES = path.join(FOLDER, 'node_modules');
export const STARTS_WITHIN_MS = 60_000;
/** Agents take an Enter that follows the text too closely for part of it. */
const ENTER_AFTER_MS = 500;
export const OFTEN = { intervals: [50] };

/** A script that runs until the test releases it or ends, so that no test depends on how long it takes. */
const JOB = 'echo $$ >job.pid\nwhile [ -e job.sh ] && [ ! -e release ]; do sleep 0.1; done\n';

export class Agent {
  /** The reason why this machine cannot run the agent, or undefined if it can. */
  static obstacle() {
    // biome-ignore lint/complexity/noThisInStatic: each subclass has its own.
    const { label, program } = this;
    return existsSync(path.join(MODULES, program))
      ? undefined
      : `${label} is not installed in ${path.relative(ROOT, FOLDER)}`;
  }

  options = '';
  keys = { approve: ['Enter'], refuse: ['Escape'], interrupt: ['Escape'] };

  constructor(codemux) {
    this.codemux = codemux;
    this.kind = new.target.kind;
  }

  /** Writes the agent's configuration into the home, so it must run before the app starts. */
  async install() {
    const { codemux } = this;
    this.model = await this.constructor.startMock();
    codemux.cleanUps.push(this.model.close, () => this.endBackground());
    this.link(this.kind, path.join(MODULES, this.constructor.program));
    Object.assign(codemux.env, {
      PATH: `${codemux.folder('bin')}${path.delimiter}${codemux.env.PATH}`,
      TMPDIR: codemux.folder('tmp'),
      // The mock closes every proxy request, so the agent is offline on any machine.
      HTTPS_PROXY: this.model.url,
      NO_PROXY: '127.0.0.1,localhost',
    });
    // A system's profile may put another Node first.
    appendFileSync(path.join(codemux.home, '.bashrc'), 'PATH=~/bin:$PATH\n');
    codemux.write(this.inProject('job.sh'), JOB);
    this.configure();
    return this;
  }

  /** Call this before the agent starts. The app need not be running. */
  turnAnsweringOn(...options) {
    return this.codemux.cli('hooks', 'install', this.kind, '--ask', ...options);
  }

  /** Waits for the pending question that has these words. */
  async question(words, options) {
    const find = async () => (await this.codemux.call('question.list')).find(({ text }) => text.includes(words));
    await expect.poll(find, { ...OFTEN, ...options }).toBeDefined();
    return find();
  }

  /** The processes of this home's hooks that wait for an answer. */
  waitingHooks() {
    const pids = this.codemux.processes().map(({ pid }) => pid);
    return pids.filter((pid) => argvOf(pid).includes('take-request'));
  }

  /** Ends the agent's processes that run outside any terminal, such as a daemon. */
  async endBackground() {}

  async reboot() {
    await this.codemux.reboot();
    await this.endBackground();
    await this.codemux.serve();
  }

  link(name, program) {
    symlinkSync(program, path.join(this.codemux.folder('bin'), name));
  }

  writeJson(name, value) {
    return this.codemux.write(name, `${JSON.stringify(value, null, 2)}\n`);
  }

  inProject(name) {
    return path.join(this.codemux.project, name);
  }

  get command() {
    return `${this.kind} ${this.options}`.trim();
  }

  /** Starts the agent in a new workspace, and returns the pane's id once the agent accepts prompts. */
  async start({ folder = this.codemux.project, name = '', command = this.command } = {}) {
    const pane = await this.codemux.workspace(folder, { name });
    await this.codemux.shell(pane, command);
    await this.ready(pane);
    return pane;
  }

  /** Opens a chat with the agent in a new workspace. */
  chat(more) {
    return Chat.open(this.codemux, this.kind, more);
  }

  async ready(pane) {
    await this.codemux.expectText(pane, this.screens.prompt, { timeout: STARTS_WITHIN_MS });
    await expect.poll(() => this.entry(pane), OFTEN).toMatchObject({ agent: this.kind });
  }

  /** Accepts the pane's offer to resume its session. */
  async resume(pane) {
    // Clear the restored scrollback first, since it shows the agent's prompt too.
    await this.codemux.shell(pane, "printf '\\033c\\033[3J'");
    await expect.poll(() => this.codemux.text(pane), OFTEN).not.toMatch(this.screens.prompt);
    await this.codemux.cli('pane', 'resume', pane);
    await this.ready(pane);
  }

  entry(pane) {
    return this.codemux.call('status.get', { target: pane });
  }

  async countOnScreen(pane, text) {
    return (await this.codemux.text(pane)).split(text).length - 1;
  }

  /** Waits for both the status and its detail, which may come a moment later. */
  expectShown(pane, status, words) {
    return expect.poll(() => this.entry(pane), OFTEN).toMatchObject({ status, detail: expect.stringContaining(words) });
  }

  send(pane, text) {
    return this.codemux.call('pane.send', { target: pane, text });
  }

  /** Types a prompt key by key, for cases in which `send` cannot know that the agent is ready. */
  async type(pane, text) {
    await this.press(pane, ...[...text].map((key) => (key === ' ' ? 'Space' : key)));
    await this.codemux.expectText(pane, text);
    await sleep(ENTER_AFTER_MS);
    await this.press(pane, 'Enter');
  }

  press(pane, ...keys) {
    return this.codemux.call('pane.keys', { target: pane, keys });
  }

  /** A prompt whose command needs the user's approval. */
  guarded(command) {
    return `mock:bash ${command}`;
  }

  /** Has the agent run a command outside any sandbox, and approves that. */
  async runApproved(pane, command) {
    await this.send(pane, this.guarded(command));
    await this.approve(pane);
  }

  /** Runs a turn that uses no tool, and returns the pane's entry at its end. */
  async turn(pane, answer = '') {
    const entry = await this.codemux.call('pane.send', {
      target: pane,
      text: `mock:plain ${answer}`.trim(),
      wait: true,
    });
    expect(entry.status).toBe('review');
    return entry;
  }

  /** Starts a turn that lasts until it is interrupted. */
  async beginLongTurn(pane) {
    const before = this.model.slowReplies;
    await this.send(pane, 'mock:slow 120');
    await expect.poll(() => this.model.slowReplies, OFTEN).toBe(before + 1);
    return this.codemux.until(pane, 'working');
  }

  /** An agent may ignore a key that comes the instant a dialog opens, so this presses until the dialog goes. */
  async answer(pane, press, dialog = this.screens.dialog) {
    await this.codemux.expectText(pane, dialog);
    await expect(async () => {
      await press();
      await expect.poll(() => this.codemux.text(pane), { ...OFTEN, timeout: 1500 }).not.toMatch(dialog);
    }).toPass({ timeout: 15_000 });
  }

  approve(pane) {
    return this.answer(pane, () => this.press(pane, ...this.keys.approve));
  }

  refuse(pane) {
    return this.answer(pane, () => this.press(pane, ...this.keys.refuse));
  }

  interrupt(pane) {
    return this.press(pane, ...this.keys.interrupt);
  }

  /** Kills the pane's whole foreground process group, since many agents are a launcher and its child. */
  async kill(pane) {
    const { pid: shell } = await this.codemux.pane(pane);
    process.kill(-processInfo(shell).foregroundGroup, 'SIGKILL');
    return Date.now();
  }

  /** Returns a function that lists the pane's statuses and alerts since this call, in order. */
  async follow(pane) {
    await this.codemux.call('status.seen', { target: pane });
    const since = Date.now();
    return async () => {
      const evidence = (await this.codemux.evidence(pane)).filter(({ at }) => at > since);
      const shown = ['idle', ...evidence.map(({ status }) => status)];
      const statuses = shown.filter((status, index) => index > 0 && status !== shown[index - 1]);
      return { statuses, alerts: evidence.flatMap(({ alert }) => alert ?? []) };
    };
  }

  /** Has the agent run job.sh in the background. */
  async startJob(pane) {
    await this.send(pane, 'mock:bg bash job.sh');
    await this.approve(pane);
    return this.jobPid();
  }

  /** Waits until job.sh runs. */
  async jobPid() {
    const file = this.inProject('job.pid');
    const read = () => (existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0);
    await expect.poll(read, OFTEN).toBeGreaterThan(0);
    return read();
  }

  releaseJob() {
    this.codemux.write(this.inProject('release'), '');
  }

  resetJob() {
    for (const name of ['release', 'job.pid']) rmSync(this.inProject(name), { force: true });
  }
}
