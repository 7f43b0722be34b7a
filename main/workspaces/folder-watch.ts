// Keeps each workspace's branch and change counts current. A folder is read when something suggests a change.
import type { FSWatcher } from 'node:fs';
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { codeOf, messageOf } from '../../protocol/errors';
import { asDetail } from '../../protocol/text';
import type { WorkspaceView } from '../../protocol/view';
import type { AcceptedPrograms } from '../git/accepted-programs';
import type { Git } from '../git/git';
import { isSameFolder } from '../git/project-folder';
import { Repository } from '../git/repository';
import { readGitState } from '../git/state';
import { Emitter } from '../system/emitter';
import { isFolder } from '../system/files';
import { Queue } from '../system/queue';
import { systemBudget, TreeWatch, tryWatch } from './tree-watch';

type FolderState = Pick<WorkspaceView, 'git' | 'git_waiting' | 'git_problem' | 'missing'>;

interface WatchedFolder {
  state: FolderState;
  /** On the git folder, and on the folder itself unless `tree` covers it. */
  watchers: FSWatcher[];
  tree: TreeWatch | null;
  /** Set during a read, and during the pause after a slow one. `readAgain` asks for another read afterwards. */
  busy: { readAgain: boolean } | null;
  /** Grows whenever something suggests a change. */
  version: number;
  /** The version at which the last finished read began. */
  versionRead: number | null;
}

/** Files change in bursts, so a read waits this long for the rest of the burst. */
const DEBOUNCE_MS = 300;
/** A pause follows each round of reads, so that busy agents or one huge repository cannot use up a CPU core. */
const MIN_PAUSE_MS = 1000;
const PAUSE_FACTOR = 10;
const MAX_PAUSE_MS = 15_000;
/** Folders are read one after another. A read that takes longer than this continues in the background. */
const QUICK_READ_MS = 250;
/** When a read takes longer than this, the card says that it is waiting for git. */
const OVERDUE_MS = 3000;
const UNREAD: FolderState = { git: null, git_waiting: false, git_problem: null, missing: false };

const pause = (ms: number) => sleep(ms, null, { ref: false });
const pauseAfter = (workMs: number) => pause(Math.min(Math.max(MIN_PAUSE_MS, workMs * PAUSE_FACTOR), MAX_PAUSE_MS));

export class FolderWatch {
  readonly changed = new Emitter();
  /** Emits a folder after each read, also if its state is the same. */
  readonly wasRead = new Emitter<string>();
  private readonly folders = new Map<string, WatchedFolder>();
  private readonly stale = new Set<string>();
  private readonly firstReads = new Queue();
  private lastVersion = 0;
  private timer: NodeJS.Timeout | null = null;
  private readonly budget = systemBudget();

  constructor(
    private readonly git: Git,
    private readonly accepted?: AcceptedPrograms,
  ) {
    accepted?.changed.on(() => {
      for (const folder of this.folders.keys()) this.markStale(folder);
    });
  }

  stateOf(folder: string): FolderState {
    return this.folders.get(folder)?.state ?? UNREAD;
  }

  /**
   * A number that stays the same only while no file of the folder's repository changes. Null where that is not known,
   * because some folders have no watch, or may have none until the next read.
   */
  versionOf(folder: string): number | null {
    const entry = this.folders.get(folder);
    return entry?.tree?.isComplete && entry.tree.isWatching && entry.version === entry.versionRead
      ? entry.version
      : null;
  }

  /** Follows these folders and no others. */
  follow(wanted: string[]): void {
    for (const [folder, { watchers, tree }] of this.folders) {
      if (wanted.includes(folder)) continue;
      for (const watcher of watchers) watcher.close();
      tree?.close();
      this.folders.delete(folder);
    }
    for (const folder of wanted) {
      if (this.folders.has(folder)) continue;
      this.folders.set(folder, {
        state: UNREAD,
        watchers: [],
        tree: null,
        busy: null,
        version: ++this.lastVersion,
        versionRead: null,
      });
      // A new card is read without waiting for the pause to end.
      void this.firstReads.run(() => this.readOrMoveOn(folder));
    }
  }

  markStale(folder: string): void {
    const entry = this.folders.get(folder);
    if (entry) entry.version = ++this.lastVersion;
    this.stale.add(folder);
    this.timer ??= setTimeout(() => this.readStale(), DEBOUNCE_MS).unref();
  }

  /** For when the user returns from another program, which may have edited files where there is no watch. */
  markUnwatchedStale(): void {
    for (const [folder, { tree, state }] of this.folders) if (state.git && !tree?.isComplete) this.markStale(folder);
  }

  private async readStale(): Promise<void> {
    const round = [...this.stale];
    this.stale.clear();
    let workMs = 0;
    for (const folder of round) workMs += await this.readOrMoveOn(folder);
    await pauseAfter(workMs);
    this.timer = null;
    for (const folder of this.stale) this.markStale(folder);
  }

  /** Returns how long a quick read took. A slow read returns 0, because only its own folder pauses afterwards. */
  private async readOrMoveOn(folder: string): Promise<number> {
    const entry = this.folders.get(folder);
    if (entry?.busy) entry.busy.readAgain = true;
    if (!entry || entry.busy) return 0;
    const busy = { readAgain: false };
    entry.busy = busy;
    const began = performance.now();
    const reading = this.read(folder, entry).then(() => performance.now() - began);
    const quickMs = await Promise.race([reading, pause(QUICK_READ_MS)]);
    void (quickMs === null ? reading.then(pauseAfter) : reading).finally(() => {
      entry.busy = null;
      if (busy.readAgain || entry.state.git_waiting) this.markStale(folder);
    });
    return quickMs ?? 0;
  }

  private async read(folder: string, entry: WatchedFolder): Promise<void> {
    const { version } = entry;
    const overdue = setTimeout(() => this.update(entry, { git_waiting: true }), OVERDUE_MS).unref();
    try {
      const missing = !isFolder(folder);
      const repository = missing ? null : await Repository.around(this.git, folder, this.accepted);
      if (this.folders.get(folder) !== entry) return;
      this.watch(folder, entry, repository);
      const read = repository && (await readGitState(repository));
      clearTimeout(overdue);
      this.update(entry, { missing, git: read?.state ?? null, git_waiting: false, git_problem: null });
      if (read) await entry.tree?.update(read.ignored);
      entry.versionRead = version;
    } catch (error) {
      // The card keeps its last state. After a time-out, `git_waiting` causes another read.
      const git_problem = !entry.state.git && codeOf(error) === 'refused' ? asDetail(messageOf(error)) : null;
      this.update(entry, { missing: !isFolder(folder), git_waiting: codeOf(error) === 'timeout', git_problem });
    } finally {
      clearTimeout(overdue);
    }
    this.wasRead.emit(folder);
  }

  private update(entry: WatchedFolder, changes: Partial<FolderState>): void {
    const state = { ...entry.state, ...changes };
    if (isDeepStrictEqual(state, entry.state)) return;
    entry.state = state;
    this.changed.emit();
  }

  /** The watchers are replaced on each read, since the folder may have been replaced or have become a repository. */
  private watch(folder: string, entry: WatchedFolder, repository: Repository | null): void {
    const markStale = () => this.markStale(folder);
    // A home folder that is a repository for dotfiles is huge, and its caches never rest.
    const root = repository && !isSameFolder(repository.root, homedir()) ? repository.root : undefined;
    if (entry.tree?.root !== root) {
      entry.tree?.close();
      entry.tree = root ? new TreeWatch(root, markStale, this.budget) : null;
    }
    const previous = entry.watchers;
    const targets = [entry.tree?.isWatching ? undefined : folder, repository?.folders.gitFolder];
    entry.watchers = targets.flatMap((target) => (target && tryWatch(target, markStale)) || []);
    for (const watcher of previous) watcher.close();
  }
}
