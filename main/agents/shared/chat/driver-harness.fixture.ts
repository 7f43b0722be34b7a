// A driver whose agent the test plays, and whose events go through the real reducer.
import { EventEmitter } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { FolderTrust } from '../../../panes/chat/folder-trust';
import { allowed, prompted, refused, TestChat } from '../../../panes/chat/statuses.fixture';
import { readLines } from '../../../system/lines';
import { Notices } from '../../../system/notices';
import { tempFolder } from '../../../system/temp.fixture';

const TRACES = new URL('../../../../e2e/traces/chats/', import.meta.url);

export const tracesIn = (folder) => readdirSync(new URL(folder, TRACES)).map((name) => name.replace('.jsonl', ''));

export const readTrace = (name) =>
  readFileSync(new URL(`${name}.jsonl`, TRACES), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Nothing here waits for the system, so a few turns of the event loop finish all that is under way. */
async function settle() {
  for (let turn = 0; turn < 4; turn++) await setImmediate();
}

export class DriverHarness {
  pane = new TestChat();
  events = [];
  /** What the driver has written to its agent. */
  received = [];

  /** `replyTo(message)` gives the agent's reply, if it makes one at once. */
  constructor(startDriver, replyTo) {
    this.startDriver = startDriver;
    this.replyTo = replyTo;
  }

  async start(context = {}) {
    this.driver?.close();
    this.driver = await this.startDriver({
      ...{ label: 'Agent', program: '/bin/agent', args: [], cwd: '/', env: {}, resume: null, model: null, mode: null },
      todos: [],
      trust: new FolderTrust(path.join(tempFolder(), 'trust.json'), 'agent', new Notices()),
      ...context,
      isInTurn: () => this.pane.collector.turn !== null,
      spawn: () => this.spawn(),
      emit: (event) => {
        this.events.push(event);
        this.pane.hear(event);
      },
    });
    onTestFinished(() => this.driver.close());
    return this;
  }

  spawn() {
    const streams = { stdin: new PassThrough(), stdout: new PassThrough() };
    this.child = Object.assign(new EventEmitter(), streams, { exitCode: null, kill: () => true });
    readLines(streams.stdin, {
      onLine: (line) => {
        const message = JSON.parse(line);
        this.received.push(message);
        const reply = this.replyTo(message);
        if (reply) void this.say(reply);
      },
    });
    return this.child;
  }

  async say(...messages) {
    for (const message of messages) this.child.stdout.write(`${JSON.stringify(message)}\n`);
    await settle();
  }

  async prompt(text = 'Fix the build') {
    this.pane.hear(prompted(text));
    this.driver.prompt({ text, images: [] });
    await settle();
  }

  /** Answers the latest request. */
  async answer(choice, text = null) {
    const { id } = this.all('requestOpened').at(-1);
    this.pane.hear(choice === 'deny' ? refused(id) : allowed(id));
    this.driver.answer(id, { choices: choice ? [choice] : [], text });
    await settle();
  }

  async interrupt() {
    const { turn } = this.pane.tracker.state;
    if (turn && !this.pane.collector.turn) this.pane.hear({ type: 'interrupted' });
    // It fails if the test ends before the agent has replied.
    this.driver.interrupt().catch(() => {});
    await settle();
  }

  /** Stops the latest background command. */
  async stop() {
    this.stopped = this.driver.stop(this.all('backgroundStarted').at(-1).id);
    await settle();
  }

  all(type) {
    return this.events.filter((event) => event.type === type);
  }

  get statuses() {
    return this.pane.statuses.join(' ');
  }

  get status() {
    return this.pane.statuses.at(-1) ?? 'idle';
  }

  /** Each as its last change has left it. */
  get cards() {
    const cards = new Map();
    for (const { type: _, id, ...change } of this.all('tool')) cards.set(id, { ...cards.get(id), ...change });
    return [...cards.values()];
  }

  get messages() {
    const texts = new Map();
    for (const { id, text, whole } of this.all('text')) texts.set(id, (whole ? '' : (texts.get(id) ?? '')) + text);
    return [...texts.values()];
  }
}
