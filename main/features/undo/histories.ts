// The undo history of every workspace, each in a folder named by the workspace's id.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../../protocol/errors';
import { Emitter } from '../../system/emitter';
import type { Notices } from '../../system/notices';
import { type Entry, History } from './history';

export class Histories {
  /** Emits the id of the workspace. */
  readonly changed = new Emitter<string>();
  private readonly byWorkspace = new Map<string, History>();

  constructor(
    private readonly folder: string,
    private readonly notices: Notices,
  ) {
    for (const entry of existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []) {
      try {
        if (entry.isDirectory()) this.of(entry.name);
      } catch (error) {
        notices.add('error', messageOf(error));
      }
    }
  }

  /** Throws if the workspace's history cannot be read. */
  of(workspaceId: string): History {
    const history =
      this.byWorkspace.get(workspaceId) ??
      new History(path.join(this.folder, workspaceId), this.notices, () => this.changed.emit(workspaceId));
    this.byWorkspace.set(workspaceId, history);
    return history;
  }

  all(): History[] {
    return [...this.byWorkspace.values()];
  }

  undosOf(workspaceId: string): Entry[] {
    return this.byWorkspace.get(workspaceId)?.undos ?? [];
  }

  /** Deletes the history of every other workspace. */
  keepOnly(workspaceIds: string[]): void {
    for (const [id, history] of this.byWorkspace) {
      if (workspaceIds.includes(id)) continue;
      history.remove();
      rmSync(path.join(this.folder, id), { recursive: true, force: true });
      this.byWorkspace.delete(id);
    }
  }
}
