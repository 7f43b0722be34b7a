// A repository with a codemux.json, for the tests of its commands.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from './harness';

/** A command that ends once the test calls `openGate`. */
export const GATE = 'until [ -e ~/gate ]; do sleep 0.05; done';

export class Project {
  constructor(codemux, commands) {
    this.codemux = codemux;
    this.root = codemux.repository("code/it's a shöp");
    if (commands) this.write(commands);
  }

  write(commands, folder = this.root) {
    const text = typeof commands === 'string' ? commands : JSON.stringify(commands);
    return this.codemux.write(path.join(folder, 'codemux.json'), text);
  }

  async trust(folder = this.root) {
    const { digest } = await this.codemux.call('project.commands', { path: folder });
    await this.codemux.call('project.trust', { path: folder, digest });
  }

  async worktree(branch = 'task') {
    const { workspace_id } = await this.codemux.call('workspace.create', { path: this.root, worktree: branch });
    return this.workspace(workspace_id);
  }

  async workspace(id) {
    return (await this.codemux.call('workspace.list')).find(({ workspace_id }) => workspace_id === id);
  }

  async setupIs(id, state, options) {
    await expect.poll(async () => (await this.workspace(id)).setup?.state, options).toBe(state);
    return (await this.workspace(id)).setup;
  }

  /** The lines that commands have appended to `~/log`. */
  log() {
    const file = path.join(this.codemux.home, 'log');
    return existsSync(file) ? readFileSync(file, 'utf8').trimEnd().split('\n') : [];
  }

  logIs(...lines) {
    return expect.poll(() => this.log()).toEqual(lines);
  }

  openGate() {
    this.codemux.write('gate', '');
  }
}
