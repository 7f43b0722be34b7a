// Keeps each workspace's branch and change counts current. A folder is read when something suggests a change.
import { type FSWatcher, watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { codeOf } from '../../protocol/errors';
import type { WorkspaceView } from '../../protocol/view';
import type { Git } from '../git/git';
import { readGitState } from '../git/state';
import { Emitter } from '../system/emitter';
import { isFolder } from '../system/files';
import { Queue } from '../system/queue';

type FolderState = Pick<WorkspaceView, 'git' | 'git_waiting' | 'missing'>;

interface Followed {
  state: FolderState;
  watchers: FSWatcher[];
  /** Set during a read, and during the rest after a slow one. `suspected` asks for another read afterwards. */
  busy: { suspected: boolean } | null;
}

/** Changes come in bursts. */
const GATHER_MS = 300;
/** The rest after each round keeps busy agents, or one huge repository, from costing a core. */
const MIN_REST_MS = 1000;
const REST_FACTOR = 10;
const MAX_REST_MS = 15_000;
/** Folders are read one after another. A read that takes longer than this goes on by itself, and holds up no other. */
const TURN_MS = 250;
/** After this, the card says that it is waiting for git. */
const OVERDUE_MS = 3000;
const UNREAD: FolderState = { git: null, git_waiting: false, missing: false };

const pause = (ms: number) => sleep(ms, null, { ref: false });
const restAfter = (workMs: number) => pause(Math.min(Math.max(MIN_REST_MS, workMs * REST_FACTOR), MAX_REST_MS));

export class FolderWatch {
  readonly changed = new Emitter();
  private readonly folders = new Map<string, Followed>();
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
      this.folders.set(folder, { state: UNREAD, watchers: [], busy: null });
      // A new card does not wait for a rest to end.
      void this.firstReads.run(() => this.takeTurn(folder));
    }
  }

  suspect(folder: string): void {
    this.stale.add(folder);
    this.timer ??= setTimeout(() => this.readStale(), GATHER_MS).unref();
  }

  private async readStale(): Promise<void> {
    const round = [...this.stale];
    this.stale.clear();
    let workMs = 0;
    for (const folder of round) workMs += await this.takeTurn(folder);
    await restAfter(workMs);
    this.timer = null;
    for (const folder of this.stale) this.suspect(folder);
  }

  /** Gives the time that the round has to rest for. A slow read rests by itself. */
  private async takeTurn(folder: string): Promise<number> {
    const entry = this.folders.get(folder);
    if (entry?.busy) entry.busy.suspected = true;
    if (!entry || entry.busy) return 0;
    const busy = { suspected: false };
    entry.busy = busy;
    const began = performance.now();
    const reading = this.read(folder, entry).then(() => performance.now() - began);
    const quickMs = await Promise.race([reading, pause(TURN_MS)]);
    void (quickMs === null ? reading.then(restAfter) : reading).finally(() => {
      entry.busy = null;
      if (busy.suspected || entry.state.git_waiting) this.suspect(folder);
    });
    return quickMs ?? 0;
  }

  private async read(folder: string, entry: Followed): Promise<void> {
    const overdue = setTimeout(() => this.update(entry, { git_waiting: true }), OVERDUE_MS).unref();
    try {
      const missing = !isFolder(folder);
      const repository = missing ? null : await this.git.repositoryOf(folder);
      if (this.folders.get(folder) !== entry) return;
      // Afresh each time, since the folder may have been replaced or have become a repository.
      const previous = entry.watchers;
      entry.watchers = [folder, repository?.gitFolder].flatMap((target) => (target ? this.watch(target, folder) : []));
      for (const watcher of previous) watcher.close();
      this.update(entry, { missing, git: repository && (await readGitState(this.git, folder)), git_waiting: false });
    } catch (error) {
      // The card keeps what it knew. If git had to be stopped, it is tried again.
      this.update(entry, { missing: !isFolder(folder), git_waiting: codeOf(error) === 'timeout' });
    } finally {
      clearTimeout(overdue);
    }
  }

  private update(entry: Followed, changes: Partial<FolderState>): void {
    const state = { ...entry.state, ...changes };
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
