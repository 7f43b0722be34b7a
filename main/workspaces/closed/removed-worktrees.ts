// Takes a closed workspace's worktree through its states, storing each step before it is taken.
// Call these methods inside `ClosedStore.withLock`.
import { existsSync } from 'node:fs';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import type { Git } from '../../git/git';
import { isFolder } from '../../system/files';
import type { Notices } from '../../system/notices';
import { freeFolder, relocated } from '../folders';
import { worktreeFolderOf } from '../layout';
import { AsideWorktree, asideFolderFor, ownGitFolder } from '../removal/aside';
import { realFolder } from '../removal/links';
import type { Worktrees } from '../worktrees';
import type { ClosedStore } from './closed-store';
import type { PaneFiles } from './pane-files';
import { type Closed, type ClosedWorkspace, panesIn, type WorktreeRecord } from './records';

export class RemovedWorktrees {
  /** Runs while the worktree is still in its place, and gives notes for the user. */
  beforeRemoval = async (_record: ClosedWorkspace): Promise<string[]> => [];

  constructor(
    private readonly store: ClosedStore,
    private readonly git: Git,
    private readonly paneFiles: PaneFiles,
    private readonly notices: Notices,
    private readonly maker: Worktrees,
  ) {}

  /** Returns notes for the user. */
  async setAside(id: string): Promise<string[]> {
    const { workspace } = this.record(id);
    const folder = worktreeFolderOf(workspace);
    if (!existsSync(folder)) {
      // Nothing is left to keep, but git may still count its branch as checked out.
      await this.git.run(workspace.worktree_of ?? folder, ['worktree', 'remove', folder]).catch(() => {});
      return [];
    }
    const notes = await this.beforeRemoval(this.record(id));
    const branch = (await this.git.run(folder, ['branch', '--show-current']).catch(() => '')) || null;
    const worktree = { folder, aside: asideFolderFor(folder), branch, bytes: 0, left_out: [] };
    await this.move(id, { ...worktree, state: 'moving' }, (aside) => aside.moveAside());
    return notes;
  }

  /** Returns notes for the user on anything that could not be restored as it was. */
  async restore(id: string): Promise<string[]> {
    const { workspace, worktree } = this.record(id);
    if (!worktree) return this.restoreFromOther(worktreeFolderOf(workspace));
    if (worktree.state !== 'aside' || !existsSync(worktree.aside)) return this.replace(id, worktree);
    const former = worktreeFolderOf(workspace);
    const folder = freeFolder(former);
    const notes = await this.move(id, { ...worktree, folder, state: 'moving' }, (aside) => aside.moveBack());
    if (folder !== former) notes.push(`${former} is taken, so the worktree is now in ${folder}.`);
    if (!ownGitFolder(folder))
      notes.push('Its repository has moved; run "git worktree repair" there, with this folder.');
    if (worktree.left_out.length > 0)
      notes.push(`Not kept, and to be rebuilt: ${asTitle(worktree.left_out.join(', '))}.`);
    return notes;
  }

  async delete(id: string): Promise<void> {
    const { worktree } = this.record(id);
    if (!worktree || worktree.state === 'deleted') return;
    // Deleting is how a user makes room, so a full disk must not stop it.
    this.store.updateEvenIfUnsaved({ ...this.record(id), worktree: { ...worktree, state: 'deleting' } });
    await this.asideOf(worktree).delete();
    this.store.updateEvenIfUnsaved({ ...this.record(id), worktree: { ...worktree, state: 'deleted', bytes: 0 } });
  }

  /** Completes a step that a crash interrupted. */
  async finish(id: string): Promise<void> {
    const { worktree } = this.record(id);
    if (worktree?.state === 'moving') await this.finishMove(id, worktree);
    else if (worktree?.state === 'deleting') await this.delete(id);
  }

  /** A worktree that was kept at closing may since have been opened in another workspace, and removed with that one. */
  private async restoreFromOther(folder: string): Promise<string[]> {
    const keeps = (closed: Closed | undefined) => closed?.kind === 'workspace' && closed.worktree?.folder === folder;
    const other = existsSync(folder) ? undefined : this.store.all().find(keeps);
    if (!other) return [];
    return this.store.withLock(other.id, async () => (keeps(this.store.find(other.id)) ? this.restore(other.id) : []));
  }

  private async move(id: string, worktree: WorktreeRecord, rename: (aside: AsideWorktree) => void): Promise<string[]> {
    this.store.update({ ...this.record(id), worktree });
    try {
      rename(this.asideOf(worktree));
    } catch (error) {
      await this.finishMove(id, worktree);
      throw new CodemuxError('storage', `the worktree could not be moved: ${messageOf(error)}`);
    }
    return this.finishMove(id, worktree);
  }

  /** The files are safe in either place, so a failure of git is only reported, and the move completes. */
  private async finishMove(id: string, worktree: WorktreeRecord): Promise<string[]> {
    const aside = this.asideOf(worktree);
    if (existsSync(worktree.aside)) {
      const deleted = await aside.finishMovingAside().catch((error) => {
        this.notices.add(
          'error',
          `The worktree of ${id} is set aside, but may still hold its branch: ${messageOf(error)}`,
        );
        return [];
      });
      const kept = { left_out: [...worktree.left_out, ...deleted], bytes: await aside.diskUsage() };
      this.store.updateEvenIfUnsaved({ ...this.record(id), worktree: { ...worktree, ...kept, state: 'aside' } });
      return [];
    }
    const note = await aside
      .finishMovingBack()
      .catch((error) => `The worktree is back, but not on its branch: ${messageOf(error)}`);
    this.recordFolder(id, worktree.folder);
    return note ? [note] : [];
  }

  /** Replaces a permanently deleted worktree with a new checkout of its branch, or else with the main checkout. */
  private async replace(id: string, { branch }: WorktreeRecord): Promise<string[]> {
    await this.delete(id);
    const { workspace } = this.record(id);
    const former = worktreeFolderOf(workspace);
    const repository = workspace.worktree_of ?? former;
    const made = branch ? await this.maker.checkOutAgain(repository, branch, former).catch(() => null) : null;
    this.recordFolder(id, made?.top ?? repository, made ? workspace.worktree_of : null);
    made?.keep();
    const opened = `Its worktree had been deleted, so it opens in ${made ? `a new checkout of ${branch}` : repository}.`;
    return [opened, ...(made?.notes ?? [])];
  }

  /** `top` is where the workspace's worktree, or the checkout that replaces it, is now. */
  private recordFolder(id: string, top: string, worktree_of = this.record(id).workspace.worktree_of): void {
    const record = this.record(id);
    const former = worktreeFolderOf(record.workspace);
    if (top !== former) {
      const panes = [record, ...this.store.within(id)].flatMap(panesIn);
      // A pane reports its folder without symbolic links.
      for (const from of new Set([former, realFolder(former)])) this.paneFiles.relocate(panes, from, top);
    }
    const moved = relocated(record.workspace.path, former, top);
    const path = isFolder(moved) ? moved : top;
    const worktree_top = worktree_of && path !== top ? top : undefined;
    const workspace = { ...record.workspace, path, worktree_of, worktree_top };
    this.store.updateEvenIfUnsaved({ ...record, path, workspace, worktree: null });
  }

  private asideOf({ folder, aside }: WorktreeRecord): AsideWorktree {
    return new AsideWorktree(this.git, folder, aside);
  }

  private record(id: string): ClosedWorkspace {
    const record = this.store.find(id);
    if (record?.kind !== 'workspace') throw new CodemuxError('not_found', `${id} is not a closed workspace`);
    return record;
  }
}
