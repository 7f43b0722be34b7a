// Cursor, Muse and Hermes are in no registry. These programs obey the settings that Codemux wrote, as each is documented to.
import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, ROOT } from '../harness';

const PROGRAMS = {
  agent: 'cursor.mjs',
  'cursor-agent': 'cursor.mjs',
  'muse-bin-1.4.13': 'muse.mjs',
  hermes: 'hermes.py',
};

/** Puts all three on the PATH, under their real names. It must come before the app starts. */
export function installStandIns(codemux) {
  const bin = codemux.folder('.local/bin');
  for (const [name, file] of Object.entries(PROGRAMS)) {
    symlinkSync(path.join(ROOT, 'e2e/stand-ins', file), path.join(bin, name));
  }
  codemux.write('.local/bin/muse', '#!/bin/sh\nexec "$0-bin-1.4.13" "$@"\n', 0o755);
  for (const folder of ['.cursor', '.config/muse', '.hermes']) codemux.folder(folder);
  codemux.env.PATH = `${bin}${path.delimiter}${codemux.env.PATH}`;
}

/** A stand-in in a pane. It is driven over the control socket, which is quicker than the command. */
export class StandIn {
  prompts = 0;

  constructor(codemux, pane) {
    this.codemux = codemux;
    this.pane = pane;
  }

  static async start(codemux, command) {
    const agent = new StandIn(codemux, await codemux.workspace());
    await agent.type(`${command}\r`);
    await agent.ready();
    agent.session = (await agent.screen()).match(/Began (\S+)/)[1];
    return agent;
  }

  type(data) {
    return this.codemux.call('terminal.input', { pane_id: this.pane, data });
  }

  async screen() {
    return (await this.codemux.call('pane.text', { target: this.pane, lines: 1000 })).text.trimEnd();
  }

  /** Waits until this is the last that it has printed, by when all earlier hooks have run. */
  async says(line) {
    await expect.poll(async () => (await this.screen()).split('\n').at(-1), { intervals: [25] }).toContain(line);
  }

  ready() {
    return this.says(`Ready for prompt ${this.prompts + 1}.`);
  }

  async prompt(word) {
    await this.ready();
    this.prompts++;
    await this.type(`${word}\r`);
  }

  release() {
    this.codemux.write(path.join(this.codemux.project, 'release'), '');
  }

  explain() {
    return this.codemux.call('status.explain', { target: this.pane });
  }

  /** Gives the pane's entry. A failure shows the evidence. */
  async becomes(status) {
    const waiting = this.codemux.call('status.wait', { target: this.pane, until: [status], timeout_ms: 15_000 });
    return waiting.catch(async () => {
      throw new Error(`never became ${status}: ${JSON.stringify(await this.explain(), null, 1)}`);
    });
  }
}

/** Installs chat.mjs as the agent `scripted`, which only a user's manifest names. It must come before the app starts. */
export function installScriptedChat(codemux) {
  const bin = codemux.folder('.local/bin');
  symlinkSync(path.join(ROOT, 'e2e/stand-ins/chat.mjs'), path.join(bin, 'scripted'));
  codemux.write('.codemux/manifests/scripted.json', readFileSync(path.join(ROOT, 'e2e/stand-ins/scripted.json')));
  codemux.env.PATH = `${bin}${path.delimiter}${codemux.env.PATH}`;
}
