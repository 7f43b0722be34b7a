// Runs the project's `check` after each turn that changed files, and ties its verdict to exactly those files.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Check } from '../../../protocol/checks';
import { CodemuxError } from '../../../protocol/errors';
import type { Snapshots } from '../../git/snapshots';
import type { Panes } from '../../panes/panes';
import { sendQuoted } from '../../panes/quoted-prompt';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Connection, Handlers } from '../../system/rpc/connection';
import type { ClosedList } from '../../workspaces/closed';
import type { FolderWatch } from '../../workspaces/folder-watch';
import type { LayoutStore } from '../../workspaces/layout-store';
import { workspaceOf } from '../../workspaces/workspace-of';
import type { LiveBus } from '../bus/live-bus';
import type { Feature } from '../feature';
import type { Inbox } from '../questions/inbox';
import type { ScriptsService } from '../scripts';
import type { TurnsService } from '../turns';
import { keepNotices } from './attention';
import { Checks, type Job } from './checks';
import { checkOf, Records, wasBlocked } from './results';

export interface ChecksService {
  /** For the workspace's files as they are now. Null if it was never checked. Never rejects. */
  stateOf(workspaceId: string): Promise<Check | null>;
}

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  layout: LayoutStore;
  panes: Panes;
  closed: ClosedList;
  folders: FolderWatch;
  snapshots: Snapshots;
  bus: LiveBus;
  inbox: Inbox;
  scripts: ScriptsService;
  turns: TurnsService;
}

const GIT_ANSWERS_WITHIN_MS = 10_000;
const FIX_REQUEST =
  'The project’s check failed. Find the cause and fix it, without weakening the check. It runs again after your turn.';

export function start(dependencies: Dependencies): Feature & { checks: ChecksService } {
  const { paths, notices, layout, panes, closed, folders, bus, inbox, scripts, turns } = dependencies;
  const records = new Records(path.join(paths.home, 'checks'), notices);
  const checks = new Checks({ ...dependencies, records, marker: paths.home });
  const find = (id: string) => layout.current.workspaces.find((workspace) => workspace.id === id);
  const isOpen = (id: string) => find(id) !== undefined;
  // A closed workspace may have been deleted earlier in this start.
  records.keepOnly((id) => isOpen(id) || closed.store.ids().includes(id));
  keepNotices({ checks, records, panes, inbox, isOpen });

  const beingMarked = new Map<string, Promise<void>>();
  // An agent counts as working until its turn's last snapshot is taken.
  const reconsiderAfterTurn = (id: string) => turns.settled(id).then(() => checks.reconsider());
  /** Workspaces are shown once git has read their folders, which may have happened before they were opened. */
  const shown = new Set<string>();
  function showOpened(): void {
    for (const id of shown) if (!isOpen(id)) shown.delete(id);
    for (const { id, path } of layout.current.workspaces) {
      if (shown.has(id) || !folders.stateOf(path).git) continue;
      shown.add(id);
      void checks.reviewCommand(id);
    }
  }
  const subscriptions = [
    turns.ended.on(({ workspace_id, pane_id, start, end, late, problem }) => {
      // A turn whose diff is missing or uncertain may have changed anything.
      const isUncertain = problem === null ? late : folders.stateOf(find(workspace_id)?.path ?? '').git !== null;
      if (start?.exact !== end?.exact || isUncertain)
        beingMarked.set(workspace_id, checks.markDue(workspace_id, pane_id));
      void reconsiderAfterTurn(workspace_id);
    }),
    panes.changed.on(({ workspace_id }) => reconsiderAfterTurn(workspace_id)),
    bus.changed.on(() => checks.reconsider()),
    layout.changed.on(() => checks.reconsider()),
    layout.changed.on(showOpened),
    folders.changed.on(showOpened),
    folders.wasRead.on((folder) => {
      for (const { id, path, worktree_of } of layout.current.workspaces) {
        const [last] = records.of(id).results;
        if (last && wasBlocked(last) && [path, worktree_of].includes(folder)) void checks.reviewCommand(id);
        else if (path === folder) void checks.stateOf(id);
      }
    }),
    scripts.accepted.on(() => {
      for (const { id } of layout.current.workspaces) void checks.reviewCommand(id);
    }),
    closed.store.changed.on(({ removed }) => {
      if (removed && !removed.includes(':') && !isOpen(removed)) checks.forget(removed);
    }),
  ];
  const { beforeRemoval } = closed.removed;
  closed.removed.beforeRemoval = (record) => checks.processesEnded(record.id).then(() => beforeRemoval(record));
  checks.reconsider();
  showOpened();

  /** A script that asks as soon as a turn has ended must already find that turn's check running. */
  function stateOf(id: string): Promise<Check | null> {
    const current = turns
      .settled(id)
      .then(() => beingMarked.get(id))
      .then(() => checks.stateOf(id));
    const overdue = sleep(GIT_ANSWERS_WITHIN_MS, null, { ref: false }).then(() => {
      const last = checks.latest[id] ?? null;
      const isVerdict = last?.state === 'passed' || last?.state === 'failed';
      return isVerdict ? checkOf('stale', 'fault', 'Git has not yet said whether the files have changed.') : last;
    });
    return Promise.race([current, overdue]);
  }

  async function awaitVerdict(id: string, job: Job, caller: Connection): Promise<Check> {
    const print = (text: string) => caller.send({ event: 'check.printed', data: { text } });
    if (job.run.output.text) print(job.run.output.text);
    job.run.output.printed.on(print);
    job.waiters++;
    const leave = () => void (--job.waiters === 0 && checks.stop(id));
    if (caller.signal.aborted) leave();
    caller.signal.addEventListener('abort', leave);
    return job.verdict.finally(() => caller.signal.removeEventListener('abort', leave));
  }

  const handlers: Partial<Handlers> = {
    'check.run': async (request, caller) => {
      const workspace = workspaceOf(dependencies, request);
      const job = await checks.request(workspace);
      if (request.wait) return awaitVerdict(workspace.id, job, caller);
      job.waiters = Infinity;
      return job.run.check;
    },
    'check.stop': async (request) => {
      const { id } = workspaceOf(dependencies, request);
      await checks.stop(id);
      return checks.stateOf(id);
    },
    'check.output': async (request) => {
      const result = await checks.resultOf(workspaceOf(dependencies, request).id);
      return result && { command: result.command, text: result.output };
    },
    'check.send': async (request, caller) => {
      const { id } = workspaceOf(dependencies, request);
      const result = await checks.resultOf(id);
      if (!result?.check.can_send)
        throw new CodemuxError('refused', `the files of ${id} have no failed check, so nothing was sent`);
      const quotes = [
        { label: 'The command', text: result.command, keep: 'start' as const },
        { label: 'How it ended', text: result.check.message },
        { label: 'Its output', text: result.output },
      ];
      const agent = { workspaceId: id, paneId: records.of(id).pane_id };
      return sendQuoted(panes, agent, { request: FIX_REQUEST, quotes }, caller.signal);
    },
  };

  return {
    checks: { stateOf },
    handlers,
    window: {
      snapshot: () => ({ checks: checks.latest }),
      subscribe: (window) => [checks.changed.on(() => window.send({ event: 'checks', data: checks.latest }))],
    },
    stop: () => {
      for (const unsubscribe of subscriptions) unsubscribe();
      return checks.close();
    },
  };
}
