// The first phase of start-up: what a window needs before it can open, and the slowest things to start, which are the
// login shell and the keeper process that holds the terminals.
import path from 'node:path';
import { messageOf } from '../../protocol/errors';
import { Manifests } from '../agents/manifests';
import { defaultShell, loginEnvironment } from '../panes/environment';
import { endDaemonsStartedIn } from '../panes/shared-servers';
import { backupsMade } from '../system/backup';
import type { HomePaths } from '../system/home';
import { Notices } from '../system/notices';
import { refreshProcesses } from '../system/processes';
import { SettingsFile } from '../system/settings/settings-file';
import { Shutdown } from '../system/shutdown';
import { connectTerminals } from '../terminals/terminals';
import type { TerminalEvent } from '../terminals/types';
import { LayoutStore } from '../workspaces/layout-store';

type EventHandler = (event: Exclude<TerminalEvent, { type: 'trouble' }>) => unknown;

export type Startup = Awaited<ReturnType<typeof beginStartup>>;

/** The caller must hold the lock on Codemux's home folder. `distFolder` holds the built keeper and command. */
export async function beginStartup(paths: HomePaths, distFolder: string) {
  const shutdown = new Shutdown();
  // Any store may be writing its backup when the app quits.
  shutdown.add(backupsMade);
  const notices = new Notices();
  // The layout loads first, so that one from a newer version stops the app before it has touched anything.
  const layout = new LayoutStore(paths.layout, notices);
  // An uncaught error must not end the app and every pane's status, or block hooks behind Electron's error dialog.
  const reportUncaught = (error: unknown) => {
    console.error(error);
    notices.add('error', `Codemux met a fault of its own, and carries on: ${messageOf(error)}`);
  };
  process.on('uncaughtException', reportUncaught).on('unhandledRejection', reportUncaught);
  const settings = new SettingsFile(paths.settings, notices);
  shutdown.add(() => settings.close());
  const login = loginEnvironment(settings.current.shell || defaultShell()).then(({ env, problem }) => {
    if (problem) notices.add('error', problem);
    return env;
  });

  // The panes and the bus check their saved processes against the process table.
  const processesLoaded = refreshProcesses();

  // An agent's daemon outlives the terminal that started it.
  shutdown.add(({ end }) => end && endDaemonsStartedIn(paths.home, new Manifests(paths.manifests)));
  let applyEvent: EventHandler = () => {};
  const terminals = await connectTerminals({
    paths,
    keeperScript: path.join(distFolder, 'keeper.cjs'),
    scrollback: settings.current.scrollback,
    onEvent: (event) => (event.type === 'trouble' ? notices.add('error', event.message) : applyEvent(event)),
  });
  shutdown.add((options) => terminals.disconnect(options));
  const configureTerminals = () => {
    const { scrollback, theme } = settings.current;
    terminals.setScrollback(scrollback);
    // Only a window knows the system's colour scheme, and it sends that with `window.scheme`.
    if (theme !== 'system') terminals.setScheme(theme);
  };
  shutdown.add(settings.changed.on(configureTerminals));
  configureTerminals();
  const saved = layout.current.workspaces.flatMap(({ panes }) => panes);
  if (saved.some(({ kind, terminal_id }) => kind === 'terminal' && !terminals.get(terminal_id)))
    terminals.expectStart();
  /** The keepers hold their events until this is called, once the panes exist. */
  const followTerminals = (handler: EventHandler) => {
    applyEvent = handler;
    terminals.startEvents();
  };
  await processesLoaded;
  return { paths, distFolder, notices, layout, settings, login, terminals, followTerminals, shutdown };
}
