// Puts the app together, without a window. The desktop app and `codemux serve` both start from here.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../protocol/errors';
import { registerAtStartup, startHookServer, writeNotifier } from '../agents/hooks';
import { Manifests } from '../agents/manifests';
import { Alerts } from '../features/attention/alerts';
import { Attention } from '../features/attention/attention';
import { ElsewhereAlerts } from '../features/attention/elsewhere-alerts';
import { Inbox } from '../features/attention/inbox';
import { Parking } from '../features/attention/parking';
import { Attribution } from '../features/attribution/attribution';
import { withCheckedCallers } from '../features/attribution/callers';
import { HookRouter } from '../features/attribution/hook-router';
import { ShownAgents } from '../features/attribution/shown-agents';
import { keepHerdrInSync } from '../features/bus/herdr-sync';
import { LiveBus } from '../features/bus/live-bus';
import { Openclaw } from '../features/openclaw';
import { startPush } from '../features/push';
import { Presence } from '../features/push/presence';
import { Ledger } from '../features/questions/ledger';
import { gateFor } from '../features/remote/access';
import { Remote } from '../features/remote/remote';
import { Git } from '../git/git';
import { Launcher, writeCommand } from '../panes/launcher';
import { Panes } from '../panes/panes';
import { Questions } from '../panes/questions/questions';
import { endDaemonsStartedIn } from '../panes/servers';
import { resolveTarget } from '../panes/targets';
import { backupsMade } from '../system/backup';
import { controlSocket, ensurePrivateFolder } from '../system/home';
import { type Connect, Connection, type Handlers } from '../system/rpc/connection';
import { openClosedList } from '../workspaces/closed';
import { FolderWatch } from '../workspaces/folder-watch';
import { HeadStart } from '../workspaces/head-start';
import { Workspaces } from '../workspaces/workspaces';
import { listenForCommands } from './carriers/control-socket';
import { handlersOf } from './features';
import type { Host, Services } from './services';
import type { Groundwork } from './startup';

/** Commands are answered once the hooks are in place, unless a slow login shell holds that up for longer than this. */
const SETUP_PATIENCE_MS = 2000;

export interface Core {
  services: Services;
  connect: Connect;
  /** Resolves once the control socket answers. */
  listening: Promise<unknown>;
  stop(options: { end: boolean }): Promise<void>;
}

/** Gives the agents whose hooks it added or updated. Never rejects. */
async function hookAgents({ paths, settings, notices, login }: Groundwork): Promise<string[]> {
  const env = await login;
  const written = writeNotifier(paths);
  const registered = settings.current.register_hooks ? await registerAtStartup({ paths, env }) : null;
  for (const { level, text } of [...written, ...(registered?.notices ?? [])]) notices.add(level, text);
  return registered?.changed ?? [];
}

export async function startCore(groundwork: Groundwork, host: Host): Promise<Core> {
  const { paths, distFolder, notices, layout, settings, login, terminals, terminalEvents } = groundwork;
  const manifests = new Manifests(paths.manifests);
  for (const problem of manifests.problems) notices.add('error', problem);
  try {
    ensurePrivateFolder(paths.panes);
    ensurePrivateFolder(paths.cache);
    writeCommand(paths.bin, path.join(distFolder, 'cli.cjs'));
  } catch (error) {
    notices.add('error', `Could not write to ${paths.home}: ${messageOf(error)}`);
  }

  const rehooked = hookAgents(groundwork);
  const environment = rehooked.then(() => login);
  let router: HookRouter | undefined;
  const hooks = await startHookServer({ paths, onHook: (call) => router?.route(call) });
  if (hooks.problem) notices.add('error', hooks.problem);

  const hookPort = () => hooks.port;
  const launcher = new Launcher({ paths, settings, manifests, environment: login, hooked: rehooked, hookPort });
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
  const attribution = new Attribution(panes, manifests, bus, new ShownAgents({ panes, manifests, bus }));
  router = new HookRouter(attribution, manifests, bus);
  terminalEvents.on((event) => panes.terminalEvent(event));
  const git = new Git(login);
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
  const closed = openClosedList({ paths, notices, layout, panes, git });
  workspaces.revive(terminals.list(), settings.current.auto_resume);

  const remote: Remote = new Remote(paths.remote, notices, {
    distFolder,
    connectAs: (access) => (send) => new Connection(handlers, send, gateFor(access, panes, remote.devices.codes)),
  });

  const services: Services = {
    ...{ host, paths, notices, settings, layout, terminals, launcher, panes, git, folders, workspaces, hookPort },
    ...{ manifests, environment, attribution, router, bus, questions, ledger, headStart },
    closed,
    remote,
    rehooked,
    attention: new Attention(layout, panes),
    presence: new Presence(host),
    parking: new Parking(layout, panes),
    inbox: new Inbox(layout, panes, questions),
    alerts: new Alerts(layout, panes, ledger),
    resolve: (request) => resolveTarget(request, { panes, manifests, elsewhere: () => bus.elsewhere() }),
  };
  const elsewhereAlerts = new ElsewhereAlerts(services);
  const push = startPush(services);
  const openclaw = new Openclaw(services);
  const handlers: Handlers = {
    ...withCheckedCallers(handlersOf(services), attribution),
    ...openclaw.handlers,
    ...push.handlers,
  };
  const connect: Connect = (send) => new Connection(handlers, send);
  await remote.resume();
  const listening = Promise.race([environment, sleep(SETUP_PATIENCE_MS)]).then(() =>
    listenForCommands(controlSocket(paths.home), connect),
  );

  async function stop(options: { end: boolean }): Promise<void> {
    const steps = [
      async () => (await listening.catch(() => null))?.(),
      () => remote.close(),
      () => settings.close(),
      () => push.close(),
      () => openclaw.close(),
      () => closed.retention.stop(),
      () => services.parking.close(),
      () => services.alerts.close(),
      () => elsewhereAlerts.close(),
      () => panes.closed(),
      () => panes.letGo(options),
      () => hooks.close(),
      stopHerdrSync,
      () => bus.close(),
      () => terminals.disconnect(options),
      () => options.end && endDaemonsStartedIn(paths.home, manifests),
      backupsMade,
    ];
    // A step that fails, as on a read-only disk, must not keep the others from running.
    for (const step of steps) await Promise.resolve().then<unknown>(step).catch(console.error);
  }
  return { services, connect, listening, stop };
}
