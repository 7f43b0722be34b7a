// The paths of Codemux's files and sockets.
import { createHash } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { CodemuxError } from '../../protocol/errors';

/** A socket's path holds 104 bytes on macOS and 108 on Linux, the terminator included. */
const MAX_SOCKET_PATH_BYTES = 103;

export const expandTilde = (file: string): string => file.replace(/^~(?=$|[/\\])/, () => homedir());

export const homeIn = (env: NodeJS.ProcessEnv): string => env.HOME || homedir();

export const configHomeIn = (env: NodeJS.ProcessEnv): string =>
  env.XDG_CONFIG_HOME || path.join(homeIn(env), '.config');

export const codemuxHome = (): string => path.resolve(expandTilde(process.env.CODEMUX_HOME || '~/.codemux'));

export function homePaths(home: string) {
  const at = (...parts: string[]) => path.join(home, ...parts);
  return {
    home,
    settings: at('settings.json'),
    layout: at('layout.json'),
    panes: at('panes'),
    chats: at('chats'),
    browser: at('browser'),
    history: at('history'),
    closed: at('closed'),
    window: at('window.json'),
    inbox: at('inbox.json'),
    questions: at('questions.json'),
    remote: at('remote.json'),
    state: at('state.json'),
    bus: at('bus'),
    manifests: at('manifests'),
    hooks: at('hooks'),
    bin: at('bin'),
    scrollback: at('scrollback'),
    snapshots: at('snapshots'),
    turns: at('turns'),
    worktrees: at('worktrees'),
    unfinishedWorktrees: at('unfinished-worktrees'),
    logs: at('logs'),
    run: at('run'),
    shell: at('shell'),
  };
}
export type HomePaths = ReturnType<typeof homePaths>;

/** Makes a folder that only this user can enter, and refuses one that belongs to somebody else. */
export function ensurePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!process.getuid) return;
  if (lstatSync(folder).uid !== process.getuid()) {
    throw new CodemuxError('refused', `${folder} belongs to another user; remove it, or set CODEMUX_HOME elsewhere`);
  }
  chmodSync(folder, 0o700);
}

/** The address of the socket `name`: in the home if it fits there, else in a private folder under /tmp. */
export function socketAddress(home: string, name: string): string {
  const digest = () => createHash('sha256').update(home).digest('hex').slice(0, 16);
  if (process.platform === 'win32') return `\\\\.\\pipe\\codemux-${digest()}-${name}`;
  const inHome = path.join(home, `${name}.sock`);
  if (Buffer.byteLength(inHome) <= MAX_SOCKET_PATH_BYTES) return inHome;
  // Not TMPDIR, which differs between the app, its panes and their sandboxes.
  const folder = `/tmp/codemux-${process.getuid?.()}`;
  ensurePrivateFolder(folder);
  return path.join(folder, `${digest()}-${name}.sock`);
}

export const controlSocket = (home: string): string => socketAddress(home, 'codemux');
