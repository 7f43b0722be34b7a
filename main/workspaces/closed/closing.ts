// Closes panes, tabs and workspaces. Their processes end, and everything else is kept so that they can be reopened.
import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { paneIdsOf, type Tab } from '../../../protocol/layout';
import type { Params, Result } from '../../../protocol/methods';
import { paneName, workspaceTitle } from '../../../protocol/names';
import { WORKTREE_KEPT_DAYS } from '../../../protocol/retention';
import { asTitle } from '../../../protocol/text';
import type { PaneView } from '../../../protocol/view';
import type { Git } from '../../git/git';
import type { Panes } from '../../panes/panes';
import { hasUnseenResult } from '../../status/describe';
import { isFolder } from '../../system/files';
import { isInside } from '../folders';
import {
  locate,
  newWorkspace,
  removePane,
  removeWorkspace,
  tabIn,
  type Workspace,
  type WorkspacePlace,
  workspaceIdOf,
  workspaceIn,
  worktreeFolderOf,
} from '../layout';
import type { LayoutStore } from '../layout-store';
import { lockOn, ownGitFolder } from '../removal/aside';
import { digestOf, newSince, phrasesOf, type Unsaved, unsavedWork } from '../removal/unsaved-work';
import type { WindowLayout } from '../window-sessions';
import type { ClosedStore } from './closed-store';
import type { Closed, ClosedWorkspace } from './records';
import type { RemovedWorktrees } from './removed-worktrees';

export interface ClosingParts {
  layout: LayoutStore;
  panes: Panes;
  git: Git;
  store: ClosedStore;
  worktrees: RemovedWorktrees;
}

/** The Close dialog waits for the check of unsaved work, so the check has a short time limit. */
const CHECK_WITHIN_MS = 5000;
/** Stands for the digest when git could not list the work. A user who confirms then agrees to lose whatever is there. */
const UNCHECKED = 'unchecked';

const unchecked = (cause: string) => ({ unsaved: [`files that could not be checked: ${cause}`], digest: UNCHECKED });

const listed = (work: Unsaved[]) => phrasesOf(work).join(' and ');

const titleOf = (pane: PaneView) => pane.name ?? pane.title ?? (pane.kind === 'chat' ? pane.label : paneName(pane));

export class Closing {
  constructor(private readonly parts: ClosingParts) {
    parts.panes.leftByUser.on((pane) => this.closePane(pane.id));
  }

  closePane(id: string, layout: WindowLayout = this.parts.layout): Promise<void> {
    return this.closePanes('pane', id, locate(layout.current, id).tab, layout);
  }

  closeTab(id: string, layout: WindowLayout = this.parts.layout): Promise<void> {
    return this.closePanes('tab', id, tabIn(layout.current, id), layout);
  }

  /** Returns notes for the user, such as that the worktree's teardown failed. */
  async closeWorkspace(
    request: Params<'workspace.close'>,
    layout: WindowLayout = this.parts.layout,
  ): Promise<string[]> {
    const { panes } = this.parts;
    const id = request.workspace_id;
    const workspace = workspaceIn(layout.current, id);
    if (!request.remove_worktree) {
      this.moveToClosedList(id, layout);
      await panes.closed();
      return [];
    }
    this.checkRemovable(workspace);
    const agreed =
      request.discard || request.shown === UNCHECKED ? null : await this.agreedWork(workspace, request.shown);
    this.moveToClosedList(id, layout);
    return this.setAside(workspace, agreed);
  }

  /**
   * Removes a worktree that no workspace has open, unless it holds unsaved work. Returns the id of the closed workspace
   * that keeps it: the last one that was open in it, or else a new one with no tabs.
   */
  async removeUnopened(place: WorkspacePlace, title: string): Promise<{ id: string; notes: string[] }> {
    const { layout, store } = this.parts;
    const isThere = (closed: Closed): closed is ClosedWorkspace =>
      closed.kind === 'workspace' &&
      !closed.worktree &&
      closed.workspace.worktree_of !== null &&
      worktreeFolderOf(closed.workspace) === place.path;
    const last = store.all().find(isThere);
    const workspace =
      last?.workspace ?? layout.changeEvenIfUnsaved((draft) => newWorkspace(draft, { name: null, ...place }));
    this.checkRemovable(workspace);
    const { id } = workspace;
    const record = last ?? { kind: 'workspace', id, title, index: 0, ...this.describe(workspace, []), workspace };
    // The new stamp starts the days for which the worktree is kept.
    store.updateEvenIfUnsaved({ ...record, ...store.stamp(), worktree: null });
    return { id, notes: await this.setAside(workspace, []) };
  }

  /** `agreed` is the unsaved work that may go with the worktree. With null, any may. */
  private setAside(workspace: Workspace, agreed: Unsaved[] | null): Promise<string[]> {
    const { panes, store, worktrees } = this.parts;
    const { id } = workspace;
    return store.withLock(id, async () => {
      await panes.closed();
      try {
        // Check again, since the workspace's processes could write files until they ended.
        const added = agreed ? newSince(agreed, await this.unsavedWork(workspace)) : [];
        if (added.length > 0) throw new Error(`it has just gained ${listed(added)}`);
        this.checkRemovable(workspace);
        return await worktrees.setAside(id);
      } catch (error) {
        throw new CodemuxError('refused', `${id} is closed, but its worktree stays: ${messageOf(error)}`);
      }
    });
  }

  /** The work that could be lost by removing the workspace's worktree. */
  async worktreeRisks(id: string): Promise<Omit<Result<'workspace.risks'>, 'running'>> {
    const workspace = workspaceIn(this.parts.layout.current, id);
    const folder = worktreeFolderOf(workspace);
    if (workspace.worktree_of && isFolder(folder) && !ownGitFolder(folder))
      return unchecked('their repository has moved');
    const checked = this.unsavedWork(workspace).then(
      (work) => ({ unsaved: phrasesOf(work), digest: digestOf(work) }),
      (error) => unchecked(messageOf(error)),
    );
    return Promise.race([checked, sleep(CHECK_WITHIN_MS, unchecked('git has not answered'), { ref: false })]);
  }

  private async unsavedWork(workspace: Workspace): Promise<Unsaved[]> {
    const { worktree_of } = workspace;
    const folder = worktreeFolderOf(workspace);
    return worktree_of && ownGitFolder(folder) ? unsavedWork(this.parts.git, folder, worktree_of) : [];
  }

  private async agreedWork(workspace: Workspace, shown: string | undefined): Promise<Unsaved[]> {
    const remedy = {
      cli: `keep it, or add --discard to set it aside and delete it in ${WORKTREE_KEPT_DAYS} days`,
      window: 'keep it, or close its workspace again to see what removing it would delete',
    };
    const work = await this.unsavedWork(workspace).catch((error) => {
      throw new CodemuxError('refused', `the worktree could not be checked (${messageOf(error)})`, remedy);
    });
    if (work.length === 0 || shown === digestOf(work)) return work;
    if (shown)
      throw new CodemuxError('refused', `the worktree has changed, and now has ${listed(work)}; close it again`);
    throw new CodemuxError('refused', `the worktree has ${listed(work)}`, remedy);
  }

  private checkRemovable(workspace: Workspace): void {
    const { id, worktree_of } = workspace;
    const folder = worktreeFolderOf(workspace);
    if (!worktree_of) {
      throw new CodemuxError('refused', `Codemux did not make ${folder} as a worktree, so it will not remove it`);
    }
    const nested = this.parts.layout.current.workspaces.find(
      (other) => other.id !== id && isInside(other.path, folder),
    );
    if (nested) throw new CodemuxError('refused', `workspace ${nested.id} is in that worktree too; close it first`);
    const lock = lockOn(folder);
    if (lock !== null) {
      throw new CodemuxError('refused', `the worktree is locked${lock && ` (${lock})`}; run git worktree unlock first`);
    }
  }

  private moveToClosedList(id: string, layout: WindowLayout): void {
    const { panes, store } = this.parts;
    const workspace = workspaceIn(layout.current, id);
    const ids = workspace.panes.map((pane) => pane.id);
    const title = workspaceTitle(
      workspace,
      ids.map((paneId) => panes.get(paneId).view()),
    );
    const index = layout.current.workspaces.findIndex((other) => other.id === id);
    store.add({ kind: 'workspace', id, title, index, ...this.describe(workspace, ids), workspace, worktree: null });
    layout.changeEvenIfUnsaved((draft) => removeWorkspace(draft, id));
  }

  private async closePanes(kind: 'pane' | 'tab', id: string, tab: Tab, layout: WindowLayout): Promise<void> {
    const { panes, store } = this.parts;
    const workspace = workspaceIn(layout.current, workspaceIdOf(id));
    const ids = kind === 'tab' ? paneIdsOf(tab.root) : [id];
    const paneTitle = titleOf(panes.get(kind === 'tab' ? tab.active_pane_id : id).view());
    store.add({
      ...{
        kind,
        id,
        tab,
        index: workspace.tabs.findIndex((other) => other.id === tab.id),
        ...this.describe(workspace, ids),
      },
      title: (kind === 'tab' && tab.name) || paneTitle,
      panes: workspace.panes.filter((pane) => ids.includes(pane.id)),
    });
    layout.changeEvenIfUnsaved((draft) => {
      for (const paneId of ids) removePane(draft, paneId);
    });
    await panes.closed();
  }

  private describe({ project, path }: Workspace, paneIds: string[]) {
    const states = paneIds.map((id) => this.parts.panes.get(id).state);
    return {
      ...{ project: asTitle(project), path, ...this.parts.store.stamp() },
      agents: [...new Set(states.flatMap(({ agent }) => agent ?? []))],
      unseen: states.some(hasUnseenResult),
    };
  }
}
