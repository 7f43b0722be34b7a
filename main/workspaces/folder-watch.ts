// Keeps each workspace's branch and change counts current. A folder is read when something suggests a change.
import { type FSWatcher, watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { WorkspaceView } from '../../protocol/view';
import { Emitter } from '../system/emitter';
import { isFolder } from '../system/files';
import { Queue } from '../system/queue';
import type { Git } from './git';

type FolderState = Pick<WorkspaceView, 'git' | 'missing'>;

/** Changes come in bursts. */
const GATHER_MS = 300;
/** The rest after each round keeps busy agents, or one huge repository, from costing a core. */
const MIN_REST_MS = 1000;
const REST_FACTOR = 10;
const MAX_REST_MS = 15_000;
const UNREAD: FolderState = { git: null, missing: false };

export class FolderWatch {
  readonly changed = new Emitter();
  private readonly folders = new Map<string, { state: FolderState; watchers: FSWatcher[] }>();
  private readonly stale = new Set<string>();
  private readonly firstReads = new Queue();
  private timer: NodeJS.Timeout | null = null;

  constructor(private readonly git: Git) {}

  stateOf(folder: string): FolderState {
    return this.folders.get(folder)?.state ?? UNREAD;
  }

  /** Follows these folders and no others. */
  follow(wanted: string[]): void {
    for (const [folder, { watchers }] of this.folders) {
      if (wanted.includes(folder)) continue;
      for (const watcher of watchers) watcher.close();
      this.folders.delete(folder);
    }
    for (const folder of wanted) {
      if (this.folders.has(folder)) continue;
      this.folders.set(folder, { state: UNREAD, watchers: [] });
      // A new card does not wait for a rest to end.
      void this.firstReads.run(() => this.read(folder));
    }
  }

  suspect(folder: string): void {
    this.stale.add(folder);
    this.timer ??= setTimeout(() => this.readStale(), GATHER_MS).unref();
  }

  private async readStale(): Promise<void> {
    const began = Date.now();
    const round = [...this.stale];
    this.stale.clear();
    for (const folder of round) await this.read(folder);
    await sleep(Math.min(Math.max(MIN_REST_MS, (Date.now() - began) * REST_FACTOR), MAX_REST_MS), null, { ref: false });
    this.timer = null;
    for (const folder of this.stale) this.suspect(folder);
  }

  private async read(folder: string): Promise<void> {
    const missing = !isFolder(folder);
    const repository = missing ? null : await this.git.repositoryOf(folder);
    const entry = this.folders.get(folder);
    if (!entry) return;
    // Afresh each time, since the folder may have been replaced or have become a repository.
    const previous = entry.watchers;
    entry.watchers = [folder, repository?.gitFolder].flatMap((target) => (target ? this.watch(target, folder) : []));
    for (const watcher of previous) watcher.close();
    const state = { missing, git: repository && (await this.git.stateOf(folder).catch(() => entry.state.git)) };
    if (isDeepStrictEqual(state, entry.state)) return;
    entry.state = state;
    this.changed.emit();
  }

  /** One level only: watching whole trees would use up the system's watches. */
  private watch(target: string, folder: string): FSWatcher[] {
    try {
      const suspect = () => this.suspect(folder);
      return [watch(target, { persistent: false }, suspect).on('error', suspect)];
    } catch {
      // It has gone, or the system has no watches left; commands, turns and clicks still prompt a look.
      return [];
    }
  }
}
