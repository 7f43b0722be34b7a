// The pull request of each workspace's branch, through the user's gh. GitHub is asked only about watched projects.
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import type { Git } from '../../git/git';
import { Repository } from '../../git/repository';
import type { Panes } from '../../panes/panes';
import { sendQuoted } from '../../panes/quoted-prompt';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Handlers } from '../../system/rpc/connection';
import type { ClosedList } from '../../workspaces/closed';
import type { FirstPaint } from '../../workspaces/first-paint';
import type { FolderWatch } from '../../workspaces/folder-watch';
import { activeTabOf, workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Presence } from '../attention/presence';
import type { Feature } from '../feature';
import type { Inbox } from '../questions/inbox';
import { Announcer } from './announcer';
import { GitHubApi } from './api';
import { type Environment, Gh } from './gh';
import { Hosts } from './hosts';
import { systemClock } from './pace';
import { PullRequests } from './pull-requests';
import { Records } from './records';

/** Panes and files change in bursts, and one look at the branches covers a burst. */
const BRANCHES_DEBOUNCE_MS = 500;

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  environment: Promise<Environment>;
  git: Git;
  layout: LayoutStore;
  folders: FolderWatch;
  firstPaint: FirstPaint;
  closed: ClosedList;
  panes: Panes;
  inbox: Inbox;
  presence: Presence;
}

export function start(dependencies: Dependencies): Feature & { pullRequests: PullRequests } {
  const { paths, notices, environment, git, layout, folders, firstPaint, closed, panes, inbox, presence } =
    dependencies;
  const workspace = (id: string) => workspaceIn(layout.current, id);
  const workspaceIds = () => layout.current.workspaces.map(({ id }) => id);
  const gh = new Gh(environment);
  const records = new Records(path.join(paths.home, 'pull-requests.json'), notices);
  const pullRequests = new PullRequests({
    ...{ records, workspaceIds, clock: systemClock },
    api: new GitHubApi(gh, systemClock.now),
    hosts: new Hosts(environment),
    isUserAway: () => presence.isAway,
    repositoryOf: (id) => firstPaint.done.then(() => Repository.around(git, workspace(id).path)),
    projectOf: (id) => workspace(id).worktree_of ?? workspace(id).repository ?? workspace(id).path,
  });
  const { watcher } = pullRequests;

  const announcer = new Announcer(inbox, records, (id) => {
    const pane_id = activeTabOf(workspace(id))?.active_pane_id ?? null;
    return { pane_id, agent: null, cwd: workspace(id).path };
  });
  watcher.updated.on(() => announcer.update(watcher.workspaces.values()));

  let branchesTimer: NodeJS.Timeout | null = null;
  function readBranchesSoon(): void {
    if (branchesTimer || watcher.workspaces.size === 0) return;
    branchesTimer = setTimeout(() => {
      branchesTimer = null;
      void watcher.readBranches();
    }, BRANCHES_DEBOUNCE_MS).unref();
  }
  for (const event of [folders.changed, panes.updated, presence.changed]) event.on(readBranchesSoon);
  presence.changed.on(() => presence.isAway || watcher.pollSoon());
  layout.changed.on(() => pullRequests.followWorkspaces());
  closed.store.changed.on(({ removed }) => {
    if (removed) records.keepOnly([...workspaceIds(), ...closed.store.ids()]);
  });
  pullRequests.followWorkspaces();

  const handlers: Partial<Handlers> = {
    'pull_request.available': async ({ workspace_id }) => ({ available: await pullRequests.isGitHub(workspace_id) }),
    'pull_request.watch': ({ workspace_id, enabled, by_agent }) => {
      if (enabled && by_agent) {
        throw new CodemuxError('refused', 'an agent may not turn on requests to GitHub for the user; ask the user');
      }
      pullRequests.watch(workspace_id, enabled);
    },
    'pull_request.refresh': ({ workspace_id }) => pullRequests.refresh(workspace(workspace_id).id),
    'pull_request.send': ({ workspace_id, feedback }, { signal }) =>
      pullRequests.sendFeedback(workspace(workspace_id).id, feedback, (prompt) =>
        sendQuoted(panes, { workspaceId: workspace_id }, prompt, signal),
      ),
  };
  return {
    pullRequests,
    handlers,
    window: {
      snapshot: () => ({ pull_requests: watcher.latest }),
      subscribe: (window) => [watcher.changed.on((data) => window.send({ event: 'pull_requests', data }))],
    },
    stop: () => {
      watcher.stop();
      gh.stop();
    },
  };
}
