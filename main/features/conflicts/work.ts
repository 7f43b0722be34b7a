// One checkout's work, committed or not. Each fact is read from git once.
import { homedir } from 'node:os';
import { isSameFolder } from '../../git/project-folder';
import type { Repository } from '../../git/repository';
import type { Snapshots } from '../../git/snapshots';
import { HEADS } from '../../workspaces/worktrees/refs';
import { type Footprint, footprintOf } from './footprint';
import type { Merger } from './merge';

/** Remembers the result of a read for as long as its key stays in use. */
export class Memo<Value> {
  private values = new Map<string, Value>();
  private used = new Set<string>();

  async of(key: string, read: () => Promise<Value>): Promise<Value> {
    this.used.add(key);
    if (!this.values.has(key)) this.values.set(key, await read());
    return this.values.get(key) as Value;
  }

  /** Forgets what was not asked for since the last call. */
  sweep(): void {
    this.values = new Map([...this.values].filter(([key]) => this.used.has(key)));
    this.used = new Set();
  }
}

export class Work {
  /** Null until a comparison needs the files. */
  tree: string | null = null;
  private readonly footprints = new Memo<Footprint>();
  private commit: { id: string; round: object } | undefined;

  private constructor(
    private readonly snapshots: Snapshots,
    readonly repository: Repository,
    readonly head: string,
    /** Empty on a detached HEAD. */
    readonly branch: string,
  ) {}

  /** Null outside a repository, before its first commit, and in a home folder, which has no snapshots. */
  static async read(snapshots: Snapshots, folder: string): Promise<Work | null> {
    const repository = await snapshots.repository(folder);
    const answer = await repository?.text('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD').catch(() => '');
    const [head, ref = ''] = answer?.split('\n') ?? [];
    if (!repository || !head || isSameFolder(repository.root, homedir())) return null;
    return new Work(snapshots, repository, head, ref.startsWith(HEADS) ? ref.slice(HEADS.length) : '');
  }

  /** Takes the snapshot, unless there is one. */
  async side() {
    this.tree ??= (await this.snapshots.take(this.repository.root))?.tree ?? null;
    if (!this.tree) throw new Error(`${this.repository.root} is no longer a repository`);
    return { repository: this.repository, head: this.head, tree: this.tree };
  }

  async footprintSince(commit: string): Promise<Footprint> {
    const { tree } = await this.side();
    const footprint = await this.footprints.of(commit, () => footprintOf(this.repository, commit, tree));
    this.footprints.sweep();
    return footprint;
  }

  /** The commit is made again in each round, since nothing keeps it from expiring. */
  async commitIn(round: object, merger: Merger): Promise<string> {
    if (this.commit?.round !== round) this.commit = { id: await merger.commitOf(await this.side()), round };
    return this.commit.id;
  }
}
