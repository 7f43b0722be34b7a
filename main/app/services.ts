// Starts what the features are built on: the hook server, the panes, the bus and the workspaces.
import path from 'node:path';
import { messageOf } from '../../protocol/errors';
import { registerAtStartup, startHookServer, writeNotifier } from '../agents/hooks';
import { Manifests } from '../agents/manifests';
import { Attribution } from '../features/attribution/attribution';
import { withCheckedCallers } from '../features/attribution/callers';
import { HookRouter } from '../features/attribution/hook-router';
import { ShownAgents } from '../features/attribution/shown-agents';
import { start as startBus } from '../features/bus';
import type { Host } from '../features/host';
import { Git } from '../git/git';
import { Launcher, writeCommand } from '../panes/launcher';
import { Panes } from '../panes/panes';
import { Questions } from '../panes/questions/questions';
import { type ResolveTarget, resolveTarget } from '../panes/targets';
import { ensurePrivateFolder } from '../system/home';
import { type Connect, Connection } from '../system/rpc/connection';
import { openClosedList } from '../workspaces/closed';
import { FolderWatch } from '../workspaces/folder-watch';
import { HeadStart } from '../workspaces/head-start';
import { Workspaces } from '../workspaces/workspaces';
import type { RunningFeatures } from './running-features';
import type { Groundwork } from './startup';

/** Gives the agents whose hooks it added or updated. Never rejects. */
async function hookAgents({ paths, settings, notices, login }: Groundwork): Promise<string[]> {
  const env = await login;
  const written = writeNotifier(paths);
  const registered = settings.current.register_hooks ? await registerAtStartup({ paths, env }) : null;
  for (const { level, text } of [...written, ...(registered?.notices ?? [])]) notices.add(level, text);
  return registered?.changed ?? [];
}

export type CoreServices = Awaited<ReturnType<typeof startServices>>;

export async function startServices(groundwork: Groundwork, host: Host, features: RunningFeatures) {
  const { paths, distFolder, notices, layout, settings, login, terminals, terminalEvents, shutdown } = groundwork;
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
  const panes = new Panes(layout, {
    terminals,
    launcher,
    manifests,
    notices,
    questions,
    savedFolder: paths.panes,
    chatsFolder: paths.chats,
  });
  const { bus } = features.add(startBus({ paths, notices, settings, manifests, environment, panes }));
  const attribution = new Attribution(panes, manifests, bus, new ShownAgents({ panes, manifests, bus }));
  router = new HookRouter(attribution, manifests, bus);
  shutdown.add(() => hooks.close());
  terminalEvents.on((event) => panes.terminalEvent(event));
  shutdown.add((options) => panes.letGo(options));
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
  shutdown.add(() => panes.closed());
  shutdown.add(() => closed.retention.stop());
  workspaces.revive(terminals.list(), settings.current.auto_resume);

  const resolve: ResolveTarget = (request) =>
    resolveTarget(request, { panes, manifests, elsewhere: () => bus.elsewhere() });
  const connect: Connect = (send, options) =>
    new Connection(withCheckedCallers(features.handlers, attribution), send, options);
  return {
    ...{ host, paths, distFolder, notices, settings, layout, terminals, manifests, environment, rehooked, hookPort },
    ...{ launcher, questions, panes, bus, attribution, router, git, folders, headStart, workspaces, closed },
    ...{ resolve, connect },
  };
}
