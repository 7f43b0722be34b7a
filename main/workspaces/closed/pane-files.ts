// The files of a pane that is closed: its saved state, its scrollback, its chat and its history.

import path from 'node:path';
import type { PaneRecord } from '../../panes/record';
import { paneStore } from '../../panes/saved-pane';
import { SessionLog } from '../../panes/terminal/session-log';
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
      const sessions = new SessionLog(path.join(this.paths.history, pane.terminal_id), this.notices);
      sessions.changeFolders((cwd) => relocated(cwd, from, to));
      const store = this.stateOf(pane);
      const saved = store.loadIfReadable();
      if (!saved) continue;
      const resumable = saved.resumable && { ...saved.resumable, cwd: relocated(saved.resumable.cwd, from, to) };
      store.save({ ...saved, cwd: relocated(saved.cwd, from, to), resumable });
    }
  }

  private contentsOf({ terminal_id }: PaneRecord): string[] {
    const { scrollback, chats, history } = this.paths;
    return [scrollbackFile(scrollback, terminal_id), path.join(chats, terminal_id), path.join(history, terminal_id)];
  }

  private stateOf({ terminal_id }: PaneRecord) {
    return paneStore(this.paths.panes, terminal_id, this.notices);
  }
}
