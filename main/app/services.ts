// Starts what every feature is built on: the hook server, the panes and the workspaces. The bus and attribution
// features start here too, because every hook passes through them.
import path from 'node:path';
import { messageOf } from '../../protocol/errors';
import { type HookCall, registerAtStartup, startHookServer, writeNotifier } from '../agents/hooks';
import { Manifests } from '../agents/manifests';
import { Browsers } from '../browser/browsers';
import { start as startAttribution } from '../features/attribution';
import { withCheckedCallers } from '../features/attribution/callers';
import { start as startBus } from '../features/bus';
import type { Host } from '../features/host';
import { AcceptedPrograms } from '../git/accepted-programs';
import { Git } from '../git/git';
import { Snapshots } from '../git/snapshots';
import { connectChatKeepers } from '../panes/chat-keepers/keepers';
import { Launcher, writeCommand } from '../panes/launcher';
import { Panes } from '../panes/panes';
import { Questions } from '../panes/questions/questions';
import { SavedQuestions } from '../panes/questions/saved-questions';
import { type ResolveTarget, resolveTarget } from '../panes/targets';
import { TurnFeed } from '../panes/turn-feed';
import { ensurePrivateFolder } from '../system/home';
import { type Connect, Connection } from '../system/rpc/connection';
import { openClosedList } from '../workspaces/closed';
import { FirstPaint } from '../workspaces/first-paint';
import { FolderWatch } from '../workspaces/folder-watch';
import { syncPanes } from '../workspaces/sync-panes';
import { WorkspaceVariables } from '../workspaces/variables';
import { WindowSessions } from '../workspaces/window-sessions';
import { Workspaces } from '../workspaces/workspaces';
import { Worktrees } from '../workspaces/worktrees';
import type { RunningFeatures } from './running-features';
import type { Startup } from './startup';

/** Installs Codemux's hooks in the agents' settings, and returns the agents whose hooks changed. Never rejects. */
async function installHooks({ paths, settings, notices, login }: Startup): Promise<string[]> {
  const env = await login;
  const written = writeNotifier(paths);
  const registered = settings.current.register_hooks ? await registerAtStartup({ paths, env }) : null;
  for (const { level, text } of [...written, ...(registered?.notices ?? [])]) notices.add(level, text);
  return registered?.changed ?? [];
}

export type CoreServices = Awaited<ReturnType<typeof startServices>>;

export async function startServices(startup: Startup, host: Host, features: RunningFeatures) {
  const { paths, distFolder, notices, layout, settings, login, terminals, followTerminals, shutdown } = startup;
  const manifests = new Manifests(paths.manifests);
  for (const problem of manifests.problems) notices.add('error', problem);
  try {
    ensurePrivateFolder(paths.panes);
    writeCommand(paths.bin, path.join(distFolder, 'cli.cjs'));
  } catch (error) {
    notices.add('error', `Could not write to ${paths.home}: ${messageOf(error)}`);
  }

  const rehooked = installHooks(startup);
  const environment = rehooked.then(() => login);
  const chatKeepers = await connectChatKeepers(paths, distFolder);
  const configureChats = () => chatKeepers.setIdleMinutes(settings.current.chat_idle_minutes);
  configureChats();
  shutdown.add(settings.changed.on(configureChats));
  shutdown.add((options) => chatKeepers.disconnect(options));
  // No hook can arrive before `router` is assigned below, because nothing is awaited between the server's start and
  // that assignment.
  const hooks = await startHookServer({ paths, onHook: (call: HookCall) => router.route(call) });
  if (hooks.problem) notices.add('error', hooks.problem);

  const hookPort = () => hooks.port;
  const isWorkspaceOpen = (id: string) => layout.current.workspaces.some((workspace) => workspace.id === id);
  const browsers = new Browsers({ paths, notices, settings, environment: login, isWorkspaceOpen });
  shutdown.add(() => browsers.stop());
  const launcher = new Launcher({
    ...{ paths, settings, manifests, environment: login, hooked: rehooked, hookPort },
    workspaceVariables: (id) => workspaceVariables.of(id),
    browserVariables: ({ workspaceId, terminalId }) => browsers.endpoint.variablesFor(workspaceId, terminalId),
  });
  const questions = new Questions(new SavedQuestions(paths.questions, notices));
  const turnFeed = new TurnFeed();
  const panes = new Panes({
    terminals,
    launcher,
    manifests,
    notices,
    questions,
    turnFeed,
    savedFolder: paths.panes,
    chatsFolder: paths.chats,
    chatKeepers,
    historyFolder: paths.history,
  });
  syncPanes(layout, panes);
  const { bus } = features.add(startBus({ paths, notices, settings, manifests, environment, panes }));
  const { attribution, router } = features.add(startAttribution({ panes, manifests, bus, launcher }));
  shutdown.add(() => hooks.close());
  shutdown.add((options) => panes.shutDown(options));
  // The events that come while the app quits stay with the keepers, for its next run.
  shutdown.add(() => terminals.stopEvents());
  const git = new Git(login);
  const acceptedPrograms = new AcceptedPrograms(path.join(paths.home, 'git-programs.json'), notices);
  const folders = new FolderWatch(git, acceptedPrograms);
  const snapshots = new Snapshots(paths.snapshots, git, acceptedPrograms);
  shutdown.add(() => snapshots.stop());
  const firstPaint = new FirstPaint(host.mode === 'desktop');
  const worktrees = new Worktrees({ paths, git, layout, notices, acceptedPrograms });
  const workspaces = new Workspaces({
    layout,
    panes,
    launcher,
    git,
    folders,
    firstPaint,
    worktrees,
  });
  const sessions = new WindowSessions(layout);
  shutdown.add(() => sessions.stop());
  const closed = openClosedList({ paths, notices, layout, panes, git, worktrees });
  const workspaceVariables: WorkspaceVariables = new WorkspaceVariables({ layout, closed: closed.store, git });
  shutdown.add(() => panes.closed());
  shutdown.add(() => closed.retention.stop());
  const restored = workspaces.restorePanes(terminals.list(), settings.current.auto_resume);
  terminals.setTitlePatterns(manifests.all().flatMap(({ titles }) => titles.map(({ match }) => match)));
  followTerminals((event) => (event.type === 'hook' ? router.routeRecorded(event) : panes.terminalEvent(event)));
  await restored;
  await chatKeepers.settleUnclaimed((chats) => workspaces.recoverChats(chats));

  const resolve: ResolveTarget = (request) =>
    resolveTarget(request, { panes, manifests, elsewhere: () => bus.elsewhere() });
  const connect: Connect = (send, options) =>
    new Connection(withCheckedCallers(features.handlers, attribution), send, options);
  return {
    ...{ host, paths, distFolder, notices, settings, layout, terminals, manifests, environment, rehooked, hookPort },
    ...{ launcher, questions, panes, bus, attribution, router, git, folders, firstPaint, workspaces, closed },
    ...{ worktrees, acceptedPrograms, sessions, resolve, connect, workspaceVariables, snapshots, turnFeed },
    browsers,
    chatKeepers,
  };
}
