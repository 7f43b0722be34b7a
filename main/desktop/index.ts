// The desktop app: the core, in Electron's main process, with one window.
import path from 'node:path';
import { app, dialog, nativeTheme } from 'electron';
import { CodemuxError, messageOf } from '../../protocol/errors';
import { startCore } from '../core';
import { awaitApp } from '../server/control-client';
import { codemuxHome, homePaths } from '../system/home';
import { claimHome } from '../system/instance';
import { installMenu } from './menu';
import { showAlerts } from './notifications';
import { MainWindow } from './window';

const RIVAL_ANSWERS_WITHIN_MS = 15_000;

const paths = homePaths(codemuxHome());

/** A second launch shows the first one's window. */
async function handOver(): Promise<void> {
  const running = await awaitApp(paths.home, RIVAL_ANSWERS_WITHIN_MS);
  if (!running) throw new CodemuxError('unavailable', `Another Codemux holds ${paths.home}, but does not answer.`);
  const { url } = await running.client.call('app.open', {});
  if (url)
    throw new CodemuxError('refused', '`codemux serve` is running. Open its address, or stop it with `codemux quit`.');
  app.exit();
}

async function start(): Promise<void> {
  const release = await claimHome(paths);
  if (!release) return handOver();
  process.on('exit', release);

  let quitting = false;
  const quit = (options: { end: boolean }) => {
    if (quitting) return;
    quitting = true;
    window.close();
    core
      .stop(options)
      .catch(console.error)
      .finally(() => app.exit());
  };
  const core = await startCore(paths, __dirname, {
    mode: 'desktop',
    show: async () => {
      await app.whenReady();
      window.show();
      return null;
    },
    pickFolder: () => window.pickFolder(),
    quit,
  }).catch((error) => {
    // The message that follows stays up until it is read, and must not keep the home from a mended start.
    release();
    throw error;
  });
  const window = new MainWindow(core, __dirname);

  app.on('before-quit', (event) => {
    event.preventDefault();
    quit({ end: false });
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => app.quit());
  app.on('window-all-closed', () => process.platform === 'darwin' || app.quit());
  await app.whenReady();
  const { settings, terminals } = core.services;
  // The frame and the menus match the page.
  const followTheme = () => {
    nativeTheme.themeSource = settings.current.theme;
  };
  settings.changed.on(followTheme);
  followTheme();
  // Ahead of the page, for the programs that are starting now.
  terminals.setScheme(nativeTheme.shouldUseDarkColors ? 'dark' : 'light');
  app.on('activate', () => window.show());
  installMenu(settings, { run: (id) => window.command(id), quit });
  showAlerts(core.services);
  window.show();
  await core.listening;
}

// Chromium's own files belong to the home too, or two homes would fight over them.
app.setPath('userData', path.join(paths.home, 'chromium'));
// Its spell checker would download dictionaries.
app.on('session-created', (session) => session.setSpellCheckerLanguages([]));

start().catch(async (error) => {
  console.error(`codemux: ${messageOf(error)}`);
  await app.whenReady();
  await dialog.showMessageBox({ type: 'error', message: 'Codemux could not start', detail: messageOf(error) });
  app.exit(1);
});
