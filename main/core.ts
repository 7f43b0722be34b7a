// Puts the app together, without a window. The desktop app and `codemux serve` both start from here.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../protocol/errors';
import { Manifests } from './agents/manifests';
import { Alerts } from './attention/alerts';
import { Attention } from './attention/attention';
import { Inbox } from './attention/inbox';
import { Notices } from './attention/notices';
import { Parking } from './attention/parking';
import { keepHerdrInSync } from './bus/herdr-sync';
import { LiveBus } from './bus/live-bus';
import { registerAtStartup, startHookServer, writeNotifier } from './hooks';
import { Openclaw } from './openclaw';
import { HookRouter } from './panes/hook-router';
import { Launcher, writeCommand } from './panes/launcher';
import { Panes } from './panes/panes';
import { resolveTarget } from './panes/targets';
import { startPush } from './push';
import { Presence } from './push/presence';
import { Ledger } from './questions/ledger';
import { Questions } from './questions/questions';
import { gateFor } from './remote/access';
import { Remote } from './remote/remote';
import { type Connect, Connection, type Handlers } from './server/connection';
import { listenForCommands } from './server/control-socket';
import { handlersOf } from './server/handlers';
import type { Host, Services } from './services';
import { SettingsFile } from './settings/settings-file';
import { backupsMade } from './system/backup';
import { controlSocket, ensurePrivateFolder, type HomePaths } from './system/home';
import { defaultShell, loginEnvironment } from './terminals/environment';
import { connectTerminals } from './terminals/terminals';
import { FolderWatch } from './workspaces/folder-watch';
import { Git } from './workspaces/git';
import { HeadStart } from './workspaces/head-start';
import { LayoutStore } from './workspaces/layout-store';
import { Workspaces } from './workspaces/workspaces';

/** Commands are answered once the hooks are in place, unless a slow login shell holds that up for longer than this. */
const SETUP_PATIENCE_MS = 2000;

export interface Core {
  services: Services;
  connect: Connect;
  /** Resolves once the control socket answers. */
  listening: Promise<unknown>;
  stop(options: { end: boolean }): Promise<void>;
}

/** Gives the user's login environment, once agents that start in it will find their hooks. Never rejects. */
async function setUpAgents(paths: HomePaths, settings: SettingsFile, notices: Notices) {
  const { env, problem } = await loginEnvironment(settings.current.shell || defaultShell());
  if (problem) notices.add('error', problem);
  const written = writeNotifier(paths);
  const registered = settings.current.register_hooks ? await registerAtStartup({ paths, env }) : null;
  for (const { level, text } of [...written, ...(registered?.notices ?? [])]) notices.add(level, text);
  return { env, rehooked: registered?.changed ?? [] };
}

/** The caller has claimed the home. `distFolder` holds the built keeper and command. */
export async function startCore(paths: HomePaths, distFolder: string, host: Host): Promise<Core> {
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
  const manifests = new Manifests(paths.manifests);
  for (const problem of manifests.problems) notices.add('error', problem);
  try {
    ensurePrivateFolder(paths.panes);
    ensurePrivateFolder(paths.cache);
    writeCommand(paths.bin, path.join(distFolder, 'cli.cjs'));
  } catch (error) {
    notices.add('error', `Could not write to ${paths.home}: ${messageOf(error)}`);
  }

  const agentsSetUp = setUpAgents(paths, settings, notices);
  const environment = agentsSetUp.then(({ env }) => env);
  // Until the panes exist nobody needs these events: each pane begins from its terminal's latest state.
  let live: { panes: Panes; router: HookRouter } | undefined;
  const terminals = await connectTerminals({
    paths,
    keeperScript: path.join(distFolder, 'keeper.cjs'),
    scrollback: settings.current.scrollback,
    onEvent: (event) =>
      event.type === 'trouble' ? notices.add('error', event.message) : live?.panes.terminalEvent(event),
  });
  const configureTerminals = () => {
    const { scrollback, theme } = settings.current;
    terminals.setScrollback(scrollback);
    // Only a window knows the system's.
    if (theme !== 'system') terminals.setScheme(theme);
  };
  settings.changed.on(configureTerminals);
  configureTerminals();
  const hooks = await startHookServer({
    paths,
    onHook: (call) => live?.router.route(call),
  });

  if (hooks.problem) notices.add('error', hooks.problem);

  const hookPort = () => hooks.port;
  const launcher = new Launcher({ paths, settings, manifests, environment, hookPort });
  const questions = new Questions();
  const ledger = new Ledger(paths.inbox, questions, notices);
  const panes = new Panes(layout, {
    terminals,
    launcher,
    manifests,
    notices,
    questions,
    savedFolder: paths.panes,
    chatsFolder: paths.chats,
  });
  const bus = new LiveBus(paths, panes, manifests, notices);
  const stopHerdrSync = keepHerdrInSync(bus.folder, settings, environment, manifests);
  const router = new HookRouter(panes, manifests, bus);
  live = { panes, router };
  const git = new Git(environment);
  const folders = new FolderWatch(git);
  const headStart = new HeadStart(host.mode === 'desktop');
  const workspaces = new Workspaces({
    layout,
    panes,
    launcher,
    git,
    folders,
    headStart,
    worktreesFolder: paths.worktrees,
  });
  workspaces.revive(terminals.list(), settings.current.auto_resume);

  const remote: Remote = new Remote(paths.remote, notices, {
    distFolder,
    connectAs: (access) => (send) => new Connection(handlers, send, gateFor(access, panes, remote.devices.codes)),
  });

  const services: Services = {
    ...{ host, paths, notices, settings, layout, terminals, launcher, panes, git, folders, workspaces, hookPort },
    ...{ manifests, environment, router, bus, questions, ledger, headStart },
    remote,
    rehooked: agentsSetUp.then(({ rehooked }) => rehooked),
    attention: new Attention(layout, panes),
    presence: new Presence(host),
    parking: new Parking(layout, panes),
    inbox: new Inbox(layout, panes, questions),
    alerts: new Alerts(layout, panes, ledger),
    resolve: (request) => resolveTarget(request, { panes, manifests, elsewhere: () => bus.elsewhere() }),
  };
  const push = startPush(services);
  const openclaw = new Openclaw(services);
  const handlers: Handlers = { ...handlersOf(services), ...openclaw.handlers, ...push.handlers };
  const connect: Connect = (send) => new Connection(handlers, send);
  await remote.resume();
  const listening = Promise.race([environment, sleep(SETUP_PATIENCE_MS)]).then(() =>
    listenForCommands(controlSocket(paths.home), connect),
  );

  async function stop(options: { end: boolean }): Promise<void> {
    (await listening.catch(() => null))?.();
    await remote.close();
    settings.close();
    push.close();
    openclaw.close();
    services.parking.close();
    services.alerts.close();
    await panes.closed();
    await panes.letGo(options);
    await hooks.close();
    stopHerdrSync();
    await bus.close();
    await terminals.disconnect(options);
    await backupsMade();
  }
  return { services, connect, listening, stop };
}
