// The files of a pane that is closed: its saved state, its scrollback and its chat.

import path from 'node:path';
import type { PaneRecord } from '../../panes/record';
import { paneStore } from '../../panes/saved-pane';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import { deleteTree, diskUsage } from '../../system/trees';
import { scrollbackFile } from '../../terminals/scrollback-store';
import { relocated } from '../folders';

export class PaneFiles {
  constructor(
    private readonly paths: HomePaths,
    private readonly notices: Notices,
  ) {}

  async diskUsage(panes: PaneRecord[]): Promise<number> {
    const sizes = await Promise.all(panes.flatMap((pane) => this.contentsOf(pane)).map(diskUsage));
    return sizes.reduce((sum, bytes) => sum + bytes, 0);
  }

  async delete(panes: PaneRecord[]): Promise<void> {
    for (const pane of panes) {
      for (const target of this.contentsOf(pane)) await deleteTree(target);
      this.stateOf(pane).remove();
    }
  }

  /** Updates the panes' saved folders when a worktree is reopened at a new path, since its old path is in use. */
  relocate(panes: PaneRecord[], from: string, to: string): void {
    for (const pane of panes) {
      const store = this.stateOf(pane);
      const saved = store.loadIfReadable();
      if (!saved) continue;
      const resumable = saved.resumable && { ...saved.resumable, cwd: relocated(saved.resumable.cwd, from, to) };
      store.save({ ...saved, cwd: relocated(saved.cwd, from, to), resumable });
    }
  }

  private contentsOf({ terminal_id }: PaneRecord): string[] {
    return [scrollbackFile(this.paths.scrollback, terminal_id), path.join(this.paths.chats, terminal_id)];
  }

  private stateOf({ terminal_id }: PaneRecord) {
    return paneStore(this.paths.panes, terminal_id, this.notices);
  }
}
