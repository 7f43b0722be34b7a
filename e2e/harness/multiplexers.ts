// Real tmux and screen servers, each on a socket that belongs to one test.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { expect } from './expect';
import { needs } from './needs';

/** `Instance.dispose` ends the server, as it does every process of its home. */
export function tmuxOf(codemux) {
  needs('tmux');
  const socket = path.join(codemux.root, 'tmux.sock');
  const run = (...args) => execFileSync('tmux', ['-S', socket, ...args], { env: codemux.env, encoding: 'utf8' });
  return {
    run,
    /** Adds a workspace whose pane shows a new session. The first session starts the server, which keeps that pane's variables. */
    async session(name, folder) {
      const pane = await codemux.workspace(folder);
      await codemux.shell(pane, `clear; tmux -S ${socket} new -s ${name}`);
      await codemux.expectText(pane, `[${name}]`);
      await codemux.expectText(pane, '$');
      return pane;
    },
    /** Adds a window to a session, and shows it in that session's pane. */
    async window(pane, name, folder) {
      run('new-window', '-t', name, '-c', folder);
      await expect.poll(() => codemux.text(pane)).toMatch(/^\$\s[\s\S]* 1:\S+\*/);
    },
  };
}

/** Configures screen. It must run before the app starts. */
export function prepareScreen(codemux) {
  needs('screen');
  codemux.env.SCREENDIR = codemux.folder('screens');
  chmodSync(codemux.env.SCREENDIR, 0o700);
  codemux.write('.screenrc', 'startup_message off\n');
}
