// The first part of a start: what a window needs before it can open, and the processes that take longest to be ready.

import path from 'node:path';
import { messageOf } from '../../protocol/errors';
import { Manifests } from '../agents/manifests';
import { defaultShell, loginEnvironment } from '../panes/environment';
import { endDaemonsStartedIn } from '../panes/servers';
import { backupsMade } from '../system/backup';
import { Emitter } from '../system/emitter';
import type { HomePaths } from '../system/home';
import { Notices } from '../system/notices';
import { refreshProcesses } from '../system/processes';
import { SettingsFile } from '../system/settings/settings-file';
import { Shutdown } from '../system/shutdown';
import { connectTerminals } from '../terminals/terminals';
import type { TerminalEvent } from '../terminals/types';
import { LayoutStore } from '../workspaces/layout-store';

export type Groundwork = Awaited<ReturnType<typeof layGroundwork>>;

/** The caller has claimed the home. `distFolder` holds the built keeper and command. */
export async function layGroundwork(paths: HomePaths, distFolder: string) {
  const shutdown = new Shutdown();
  // Any store may be writing its backup when the app quits.
  shutdown.add(backupsMade);
  const notices = new Notices();
  // First, so that a layout from a newer version stops the app before it has touched anything.
  const layout = new LayoutStore(paths.layout, notices);
  // One fault must not take every pane's status with it, nor, in Electron, hold up the hooks behind a dialog.
  const survive = (error: unknown) => {
    console.error(error);
    notices.add('error', `Codemux met a fault of its own, and carries on: ${messageOf(error)}`);
  };
  process.on('uncaughtException', survive).on('unhandledRejection', survive);
  const settings = new SettingsFile(paths.settings, notices);
  shutdown.add(() => settings.close());
  const login = loginEnvironment(settings.current.shell || defaultShell()).then(({ env, problem }) => {
    if (problem) notices.add('error', problem);
    return env;
  });

  // The panes and the bus check their saved processes against this table.
  const listed = refreshProcesses();

  // An agent's daemon outlives the terminal that started it.
  shutdown.add(({ end }) => end && endDaemonsStartedIn(paths.home, new Manifests(paths.manifests)));
  // Until the panes exist nobody needs these events: each pane begins from its terminal's latest state.
  const terminalEvents = new Emitter<Exclude<TerminalEvent, { type: 'trouble' }>>();
  const terminals = await connectTerminals({
    paths,
    keeperScript: path.join(distFolder, 'keeper.cjs'),
    scrollback: settings.current.scrollback,
    onEvent: (event) => (event.type === 'trouble' ? notices.add('error', event.message) : terminalEvents.emit(event)),
  });
  shutdown.add((options) => terminals.disconnect(options));
  const configureTerminals = () => {
    const { scrollback, theme } = settings.current;
    terminals.setScrollback(scrollback);
    // Only a window knows the system's.
    if (theme !== 'system') terminals.setScheme(theme);
  };
  shutdown.add(settings.changed.on(configureTerminals));
  configureTerminals();
  const saved = layout.current.workspaces.flatMap(({ panes }) => panes);
  if (saved.some(({ chat, terminal_id }) => !chat && !terminals.get(terminal_id))) terminals.expectStart();
  await listed;
  return { paths, distFolder, notices, layout, settings, login, terminals, terminalEvents, shutdown };
}
