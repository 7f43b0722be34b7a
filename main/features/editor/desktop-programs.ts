// Starts programs that have a window of their own: editors, and the system's file manager.
import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { CodemuxError } from '../../../protocol/errors';
import { findExecutable } from '../../panes/environment';
import { isFolder } from '../../system/files';
import { platform, spawnOptionsOf } from '../../terminals/platform';
import type { SpawnCommand } from '../../terminals/platform/types';

type Environment = Record<string, string>;

/** A program that is still running after this long counts as started. */
const FAILS_WITHIN_MS = 2000;

/** Whether a window that opens on this machine can be seen by the user who started Codemux. */
export const hasScreen = (env: Environment): boolean =>
  process.platform === 'linux' ? !!(env.DISPLAY || env.WAYLAND_DISPLAY) : !env.SSH_CONNECTION;

/**
 * The program outlives Codemux, so it shares no pipe with it. It starts in the home folder, because Windows looks for
 * programs and libraries in the working folder, and a repository must not supply those.
 */
function run(command: SpawnCommand, env: Environment): Promise<number> {
  const child = spawn(command.file, command.args, {
    ...spawnOptionsOf(command),
    env,
    cwd: homedir(),
    stdio: 'ignore',
    // On Windows, `detached` would open a console, and the programs that a batch file starts outlive Codemux anyway.
    detached: process.platform !== 'win32' || !/cmd\.exe$/i.test(command.file),
  });
  child.unref();
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(new CodemuxError('unavailable', `could not start it: ${error.message}`)));
    child.on('exit', (code) => resolve(code ?? 1));
    setTimeout(resolve, FAILS_WITHIN_MS, 0).unref();
  });
}

/** Resolves with the exit code of a program that ends at once, and otherwise with 0. */
export const startProgram = ([file, ...args]: [string, ...string[]], env: Environment): Promise<number> =>
  run(platform.command(file, args), env);

async function revealOnLinux(file: string, env: Environment): Promise<boolean> {
  const succeeds = async (name: string, ...args: string[]) => {
    const program = findExecutable(name, env);
    return !!program && (await startProgram([program, ...args], env)) === 0;
  };
  // dbus-send splits an array at commas.
  const items = `array:string:${pathToFileURL(file).href.replaceAll(',', '%2C')}`;
  const service = 'org.freedesktop.FileManager1';
  const call = [`--dest=${service}`, '/org/freedesktop/FileManager1', `${service}.ShowItems`, items, 'string:'];
  if (env.DBUS_SESSION_BUS_ADDRESS && (await succeeds('dbus-send', '--session', '--print-reply', ...call))) return true;
  // xdg-open gets only folders, because it may run a file.
  return succeeds('xdg-open', isFolder(file) ? file : path.dirname(file));
}

/** Selects the file in its folder. It is never opened, so a script or an app does not run. */
export async function reveal(file: string, env: Environment): Promise<void> {
  if (!hasScreen(env)) throw new CodemuxError('unavailable', 'Codemux runs without a desktop; use Copy path instead');
  if (process.platform === 'win32') {
    // Explorer parses its own command line, and exits with 1 also when it succeeds. No path on Windows has a quote.
    const explorer = path.join(env.SystemRoot ?? 'C:\\Windows', 'explorer.exe');
    await run({ file: explorer, args: [`/select,"${file}"`], verbatim: true }, env);
    return;
  }
  const isShown =
    process.platform === 'darwin'
      ? (await startProgram(['/usr/bin/open', '-R', file], env)) === 0
      : await revealOnLinux(file, env);
  if (!isShown) throw new CodemuxError('unavailable', 'no file manager answered; install one, or use Copy path');
}
