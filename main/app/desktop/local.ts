// The desktop app as it usually runs: the core, in Electron's main process, with one window.
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { app, dialog, Menu, nativeTheme, powerMonitor } from 'electron';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import type { Host } from '../../features/host';
import type { HomePaths } from '../../system/home';
import { claimHome } from '../../system/instance';
import { awaitApp } from '../../system/rpc/control-client';
import { startCore } from '../core';
import { type Groundwork, layGroundwork } from '../startup';
import { WindowBounds } from './bounds';
import { confirmQuit } from './confirm-quit';
import { installMenu } from './menu';
import { showAlerts } from './notifications';
import { MainWindow } from './window';

const RIVAL_ANSWERS_WITHIN_MS = 15_000;

/** The system counts whole seconds, so the earlier of the possible times is given. */
const lastInput = () => ({
  at: Date.now() - (powerMonitor.getSystemIdleTime() + 1) * 1000,
  locked: powerMonitor.getSystemIdleState(1) === 'locked',
});

/** A second launch shows the first one's window. */
async function handOver(paths: HomePaths): Promise<void> {
  const running = await awaitApp(paths.home, RIVAL_ANSWERS_WITHIN_MS);
  if (!running) throw new CodemuxError('unavailable', `Another Codemux holds ${paths.home}, but does not answer.`);
  const { url } = await running.client.call('app.open', {});
  if (url)
    throw new CodemuxError('refused', '`codemux serve` is running. Open its address, or stop it with `codemux quit`.');
  app.exit();
}

async function run(groundwork: Groundwork): Promise<void> {
  const { paths, distFolder, notices, settings, terminals } = groundwork;
  await app.whenReady();
  let quitting = false;
  const quit = (options: { end: boolean }) => {
    if (quitting) return;
    quitting = true;
    window.close();
    starting
      .then((core) => core.stop(options))
      .catch(console.error)
      .finally(() => app.exit());
  };
  let asking = false;
  const askToQuit = async (options: { end: boolean }) => {
    if (asking || quitting) return;
    asking = true;
    // A core that failed to start has nothing to lose.
    const agreed = await starting.then((core) => confirmQuit(core, window, options)).catch(() => true);
    asking = false;
    if (agreed) quit(options);
  };
  const host: Host = {
    mode: 'desktop',
    show: async () => {
      window.show();
      return null;
    },
    pickFolder: (startIn) => window.pickFolder(startIn),
    lastInput,
    quit,
  };
  // After the window has been made, so that its process starts while the core does.
  const starting = nextTurn().then(() => startCore(groundwork, host));
  const connecting = starting.then(({ connect }) => connect);
  const window = new MainWindow(connecting, () => new WindowBounds(paths.window, notices), distFolder);

  app.on('before-quit', (event) => {
    event.preventDefault();
    void askToQuit({ end: false });
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => quit({ end: false }));
  // On macOS the app outlives its window. Without a listener, Electron would quit.
  app.on('window-all-closed', () => {});
  window.mayClose = () => {
    if (quitting || process.platform === 'darwin') return true;
    void askToQuit({ end: false });
    return false;
  };
  const followSettings = () => {
    // The frame and the menus match the page.
    nativeTheme.themeSource = settings.current.theme;
    installMenu(settings.current.keys, (id) => window.command(id), [
      { label: 'Quit and end all terminals', click: () => askToQuit({ end: true }) },
      { label: 'Quit, leaving terminals running', click: () => askToQuit({ end: false }) },
    ]);
  };
  settings.changed.on(followSettings);
  followSettings();
  // Ahead of the page, for the programs that are starting now.
  terminals.setScheme(nativeTheme.shouldUseDarkColors ? 'dark' : 'light');
  app.on('activate', () => window.show());
  window.show();
  const core = await starting;
  showAlerts(core);
  await core.listening;
}

async function start(paths: HomePaths, distFolder: string): Promise<void> {
  const release = await claimHome(paths);
  if (!release) return handOver(paths);
  process.on('exit', release);
  try {
    await run(await layGroundwork(paths, distFolder));
  } catch (error) {
    // The message that follows stays up until it is read, and must not keep the home from a mended start.
    release();
    throw error;
  }
}

export function startLocal(paths: HomePaths, distFolder: string): void {
  // Chromium's own files belong to the home too, or two homes would fight over them.
  app.setPath('userData', path.join(paths.home, 'chromium'));
  // Or Electron would build a menu of its own, only for it to be replaced.
  Menu.setApplicationMenu(null);
  start(paths, distFolder).catch(async (error) => {
    console.error(`codemux: ${messageOf(error)}`);
    await app.whenReady();
    await dialog.showMessageBox({ type: 'error', message: 'Codemux could not start', detail: messageOf(error) });
    app.exit(1);
  });
}
