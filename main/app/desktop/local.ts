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
import { beginStartup, type Startup } from '../startup';
import { WindowBounds } from './bounds';
import { confirmQuit } from './confirm-quit';
import { installMenu } from './menu';
import { showAlerts } from './notifications';
import { MainWindow } from './window';

const OTHER_INSTANCE_TIMEOUT_MS = 15_000;

/**
 * When the user last gave any input, and whether the screen is locked. The system reports idle time in whole seconds,
 * so `at` is the earliest possible time.
 */
const lastInput = () => ({
  at: Date.now() - (powerMonitor.getSystemIdleTime() + 1) * 1000,
  locked: powerMonitor.getSystemIdleState(1) === 'locked',
});

/** A second launch shows the first one's window. */
async function showOtherInstance(paths: HomePaths): Promise<void> {
  const running = await awaitApp(paths.home, OTHER_INSTANCE_TIMEOUT_MS);
  if (!running) throw new CodemuxError('unavailable', `Another Codemux holds ${paths.home}, but does not answer.`);
  const { url } = await running.client.call('app.open', {});
  if (url)
    throw new CodemuxError('refused', '`codemux serve` is running. Open its address, or stop it with `codemux quit`.');
  app.exit();
}

async function run(startup: Startup): Promise<void> {
  const { paths, distFolder, notices, settings, terminals } = startup;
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
  // The core starts after the window is created, so that the renderer process starts in parallel with it.
  const starting = nextTurn().then(() => startCore(startup, host));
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
  const applySettings = () => {
    // Makes the native frame and menus match the page.
    nativeTheme.themeSource = settings.current.theme;
    installMenu(settings.current.keys, (id) => window.command(id), [
      { label: 'Quit and end all terminals and chats', click: () => askToQuit({ end: true }) },
      { label: 'Quit, leaving terminals and chats running', click: () => askToQuit({ end: false }) },
    ]);
  };
  settings.changed.on(applySettings);
  applySettings();
  // Programs that start now may ask for the terminal's colours before the page has loaded and sent them.
  terminals.setScheme(nativeTheme.shouldUseDarkColors ? 'dark' : 'light');
  app.on('activate', () => window.show());
  window.show();
  const core = await starting;
  showAlerts(core);
  await core.listening;
}

async function start(paths: HomePaths, distFolder: string): Promise<void> {
  const release = await claimHome(paths);
  if (!release) return showOtherInstance(paths);
  process.on('exit', release);
  try {
    await run(await beginStartup(paths, distFolder));
  } catch (error) {
    // The error dialog stays open until it is dismissed. Release the home folder now, so that another start can succeed.
    release();
    throw error;
  }
}

export function startLocal(paths: HomePaths, distFolder: string): void {
  // Chromium's files go in Codemux's home folder, so that instances with different homes do not share them.
  app.setPath('userData', path.join(paths.home, 'chromium'));
  // Keeps Electron from building its default menu, which would be replaced at once.
  Menu.setApplicationMenu(null);
  start(paths, distFolder).catch(async (error) => {
    console.error(`codemux: ${messageOf(error)}`);
    await app.whenReady();
    await dialog.showMessageBox({ type: 'error', message: 'Codemux could not start', detail: messageOf(error) });
    app.exit(1);
  });
}
