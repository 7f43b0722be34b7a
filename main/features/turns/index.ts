// Records what each turn of each agent changed, from a snapshot of the files at its start and one at its end.
import { CodemuxError } from '../../../protocol/errors';
import type { Snapshots } from '../../git/snapshots';
import type { Panes } from '../../panes/panes';
import type { TurnFeed } from '../../panes/turn-feed';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Handlers } from '../../system/rpc/connection';
import { Followers } from '../../system/rpc/followers';
import type { ClosedList } from '../../workspaces/closed';
import type { LayoutStore } from '../../workspaces/layout-store';
import { workspaceOf } from '../../workspaces/workspace-of';
import type { LiveBus } from '../bus/live-bus';
import type { Feature } from '../feature';
import { Expiry } from './expiry';
import { TurnLogs } from './log';
import { followPanes } from './panes';
import { baseFor, patchBetween, repositoryAt } from './patch';
import { listSkipped, Recorder } from './recorder';
import type { TurnsService } from './service';
import { checkoutOf, outsideAgentsIn, setupsIn } from './sharing';
import { Turns } from './turns';

export type { Turn, TurnsService } from './service';

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  layout: LayoutStore;
  closed: ClosedList;
  panes: Panes;
  turnFeed: TurnFeed;
  bus: LiveBus;
  snapshots: Snapshots;
}

export function start(dependencies: Dependencies): Feature & { turns: TurnsService } {
  const { paths, notices, layout, closed, panes, bus, snapshots } = dependencies;
  const folderOf = (id: string) => layout.current.workspaces.find((workspace) => workspace.id === id)?.path;
  const exists = (id: string) => !!folderOf(id) || closed.store.ids().includes(id);
  const elsewhere = () => bus.elsewhere();
  const othersIn = (folder: string) => {
    const checkout = checkoutOf(folder);
    return [...setupsIn(checkout, panes), ...outsideAgentsIn(checkout, elsewhere())];
  };

  const logs = new TurnLogs(paths.turns, notices);
  const recorder = new Recorder({ logs, snapshots, folderOf, othersIn });
  const turns = new Turns({ logs, recorder, snapshots, folderOf, elsewhere });
  const expiry = new Expiry({ logs, snapshots, exists });
  const followers = new Followers();
  snapshots.keep(() => logs.all().flatMap((log) => log.trees()));
  for (const { id } of layout.current.workspaces) expiry.expireOld(logs.of(id));
  expiry.schedule('start');

  const subscriptions = [
    logs.changed.on((workspace_id) => followers.tellOthers(null, { event: 'turns', data: { workspace_id } })),
    recorder.completed.on(({ log }) => {
      expiry.expireOld(log);
      expiry.schedule('turn');
    }),
    snapshots.grew.on(() => expiry.schedule('growth')),
    closed.store.changed.on(({ removed }) => {
      if (!removed || removed.includes(':') || exists(removed)) return;
      logs.remove(removed);
      expiry.schedule('deletion');
    }),
    ...followPanes({ ...dependencies, logs, recorder }),
  ];

  const handlers: Partial<Handlers> = {
    'turns.list': async (request, connection) => {
      const { id } = workspaceOf(dependencies, request);
      followers.add(connection);
      await turns.settled(id);
      return turns.of(id).map(({ workspace_id, last_words, start, end, ...listing }) => listing);
    },
    'turns.diff': async ({ turn, ...request }) => {
      const { id, path } = workspaceOf(dependencies, request);
      const repository = await repositoryAt(snapshots, path);
      if (turn) {
        const { start, end, skipped } = await turns.pairOf(id, turn);
        const listing = turns.of(id).find((one) => one.turn === turn);
        return patchBetween(repository, [start.tree, end.tree], listSkipped(skipped).skipped, listing);
      }
      const now = await snapshots.take(path);
      if (!now) throw new CodemuxError('refused', 'a home folder that is a repository has no snapshots; use git diff');
      const skipped = now.skipped.filter(({ reason }) => reason !== 'ignored');
      return patchBetween(repository, [await baseFor(repository, now.tree), now.tree], listSkipped(skipped).skipped);
    },
  };

  const stop = () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    recorder.stop();
    expiry.stop();
  };
  return { handlers, turns, stop };
}
