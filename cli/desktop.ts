// Starts the desktop app, or finds out why it cannot run here.
import { execFile, spawn } from 'node:child_process';
import { existsSync, openSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { ensurePrivateFolder, type HomePaths } from '../main/system/home';
import { awaitApp, type RunningApp } from '../main/system/rpc/control-client';
import { CodemuxError, messageOf } from '../protocol/errors';

const STARTS_WITHIN_MS = 60_000;
const DOWNLOADS_WITHIN_MS = 300_000;
const EXPLAIN_WAIT_AFTER_MS = 5000;

export type Obstacle = { obstacle: string };

const appFolder = path.dirname(__dirname);
const isPackaged = appFolder.endsWith('.asar');

async function findElectron(): Promise<string | Obstacle> {
  if (process.versions.electron) return process.execPath;
  const explain = () => process.stderr.isTTY && console.error('Downloading Electron, which is needed only once…');
  const timer = setTimeout(explain, EXPLAIN_WAIT_AFTER_MS);
  try {
    // Electron's package downloads its binary on first use, and is noisy when that fails.
    const { stdout } = await promisify(execFile)(process.execPath, ['--print', 'require("electron")'], {
      cwd: appFolder,
      timeout: DOWNLOADS_WITHIN_MS,
    });
    const executable = stdout.trim().split('\n').at(-1) ?? '';
    return existsSync(executable) ? executable : { obstacle: `Electron is not at ${executable}` };
  } catch (error) {
    const isMissing = messageOf(error).includes("find module 'electron'");
    return { obstacle: isMissing ? 'Electron is not installed' : 'Electron could not be downloaded' };
  } finally {
    clearTimeout(timer);
  }
}

/** Returns the Electron binary and the arguments that start the desktop app, or the reason why it cannot start. */
export async function findDesktop(): Promise<{ electron: string; args: string[] } | Obstacle> {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) return { obstacle: 'There is no display' };
  const electron = await findElectron();
  if (typeof electron !== 'string') return electron;
  // Chromium refuses to start as root with its own sandbox on.
  return {
    electron,
    args: [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ...(isPackaged ? [] : [appFolder])],
  };
}

export async function launchDesktop(paths: HomePaths): Promise<RunningApp | Obstacle> {
  const desktop = await findDesktop();
  if ('obstacle' in desktop) return desktop;
  const { electron, args } = desktop;

  ensurePrivateFolder(paths.home);
  ensurePrivateFolder(paths.logs);
  const logFile = path.join(paths.logs, 'desktop.log');
  const log = openSync(logFile, 'w', 0o600);
  const env = { ...process.env, CODEMUX_HOME: paths.home };
  const child = spawn(electron, args, { detached: true, stdio: ['ignore', log, log], cwd: paths.home, env });
  let failed = false;
  child.on('error', () => (failed = true)).on('exit', (code) => (failed = code !== 0));
  child.unref();

  const refusal = () => readFileSync(logFile, 'utf8').match(/^codemux: (.*)$/m)?.[1];
  const app = await awaitApp(paths.home, STARTS_WITHIN_MS, () => failed || refusal() !== undefined);
  if (app) return app;
  const cause = refusal();
  if (cause) throw new CodemuxError('refused', cause);
  if (failed) return { obstacle: `Electron could not open a window (see ${logFile})` };
  throw new CodemuxError('timeout', `Codemux has not started; see ${logFile}`);
}
