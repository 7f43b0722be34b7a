// The ways in which the app can be away, and what a test needs to follow a pane through them.
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { controlSocket, homePaths } from '../../main/system/home';
import { KeeperLink, openSocket } from '../../main/terminals/keeper-link';
import { keeperFiles, parseMarkerName } from '../../main/terminals/wire';
import { expect } from './expect';

/** Each takes the app away, runs `meanwhile`, and brings the app back. A freeze lasts for at least `freezeMs`. */
export const outages = (freezeMs) => ({
  async quit(codemux, meanwhile) {
    await codemux.cli('quit');
    await meanwhile();
    await codemux.serve();
  },
  async kill(codemux, meanwhile) {
    await codemux.kill();
    await meanwhile();
    await codemux.serve();
  },
  async freeze(codemux, meanwhile) {
    process.kill(codemux.pid, 'SIGSTOP');
    try {
      await Promise.all([meanwhile(), sleep(freezeMs)]);
    } finally {
      process.kill(codemux.pid, 'SIGCONT');
    }
  },
});

/** Restarts the app with a pane's saved evidence unreadable, so that it cannot know what the pane's agent was doing. */
export async function restartWithoutEvidence(codemux, pane) {
  const file = path.join(codemux.codemuxHome, 'panes', `${(await codemux.pane(pane)).terminal_id}.json`);
  await codemux.cli('quit');
  const saved = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ ...saved, evidence: { ...saved.evidence, version: 99 } }));
  await codemux.serve();
}

/** Calls the keeper itself, which works while the app is away. */
async function callKeeper(codemux, method, params) {
  const paths = homePaths(codemux.codemuxHome);
  const [keeper] = readdirSync(paths.run).flatMap((name) => parseMarkerName(name) ?? []);
  const socket = await openSocket(keeperFiles(paths, keeper).socket);
  const listener = { onMessage() {}, onStallChanged() {}, onClosed() {} };
  const link = new KeeperLink({ ...keeper, socket }, listener);
  return link.call(method, params).finally(() => link.disconnect());
}

export async function expectOnScreen(codemux, terminalId, pattern) {
  const screen = async () => (await callKeeper(codemux, 'read', { id: terminalId, lines: 200 })).text;
  await expect.poll(screen, { intervals: [200], timeout: 30_000 }).toMatch(pattern);
}

export const pressInTerminal = (codemux, terminalId, keys) => callKeeper(codemux, 'press', { id: terminalId, keys });

/** Collects the alerts that a window is given, over any number of runs of the app. */
export class AlertLog {
  /** Such as "Finished". A change to the text of an alert that is showing is not listed. */
  headlines = [];

  constructor(codemux) {
    this.codemux = codemux;
    codemux.cleanUps.push(() => this.socket?.destroy());
  }

  /** Attaches to the running app, unless it is attached to that one already. */
  async attach() {
    if (this.pid === this.codemux.pid) return;
    this.pid = this.codemux.pid;
    this.socket = createConnection(controlSocket(this.codemux.codemuxHome));
    const lines = createInterface(this.socket).on('error', () => {});
    lines.on('line', (line) => {
      const { event, data } = JSON.parse(line);
      if (event === 'alert' && !data.update) this.headlines.push(data.title.split(' · ')[0]);
    });
    this.socket.write(`${JSON.stringify({ id: 1, method: 'window.attach', params: {} })}\n`);
    await once(lines, 'line');
  }

  /** Waits until exactly these alerts have come since the last call. A doubled one fails this call or the next. */
  async expectNext(...headlines) {
    await this.attach();
    await expect.poll(() => this.headlines, { intervals: [50] }).toEqual(headlines);
    this.headlines = [];
  }
}
