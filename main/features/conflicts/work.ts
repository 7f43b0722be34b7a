// One checkout's work, committed or not, and how it stands to its base. Each fact is read from git once.
import { homedir } from 'node:os';
import { isSameFolder } from '../../git/project-folder';
import type { Repository } from '../../git/repository';
import type { Snapshots } from '../../git/snapshots';
import { readOrigin } from '../../workspaces/worktree-origin';
import { type BranchRef, HEADS, type Refs, TRUNKS } from '../../workspaces/worktrees/refs';
import { type Footprint, footprintOf } from './footprint';
import type { Merger } from './merge';

/** A local or a remote-tracking copy of the base. */
export interface Base extends BranchRef {
  /** The last commit that the work shares with it. */
  fork: string;
  /** How many commits the work has that it lacks. */
  ahead: number;
}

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

/** The branches that the checkout's work may be meant for. On a trunk, that is its own copy on a remote. */
export function baseCandidates(repository: Repository, branch: string, refs: Refs): BranchRef[] {
  const recorded = readOrigin(repository.folders.gitFolder)?.base;
  const known = refs.all.find((one) => one.ref === recorded && one.branch !== branch);
  const trunks = [...new Set([refs.defaultBranch()?.branch ?? [], TRUNKS].flat())];
  const names = known ? [known.branch] : trunks.includes(branch) ? [branch] : trunks;
  return names.flatMap((name) => {
    const remotes = [known?.remote ?? [], refs.remotes].flat();
    const [remote] = remotes.flatMap((one) => refs.find(one, name) ?? []);
    return [name === branch ? undefined : refs.find(null, name), remote].filter((copy) => copy !== undefined);
  });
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

  /** The copies of the candidate branch that the work is the fewest commits ahead of. The nearest copy comes first. */
  async basesAmong(candidates: BranchRef[], forks: Memo<Pick<Base, 'fork' | 'ahead'> | null>): Promise<Base[]> {
    const measured: Base[] = [];
    for (const copy of candidates) {
      const found = await forks.of(`${this.head} ${copy.commit}`, () => this.forkFrom(copy.commit));
      if (found) measured.push({ ...copy, ...found });
    }
    const [nearest] = measured.sort((a, b) => a.ahead - b.ahead);
    return measured.filter(({ branch }) => branch === nearest?.branch);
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

  private async forkFrom(commit: string) {
    if (commit === this.head) return { fork: commit, ahead: 0 };
    const fork = await this.repository.text('merge-base', this.head, commit).catch(() => null);
    if (!fork) return null;
    return { fork, ahead: Number(await this.repository.text('rev-list', '--count', `${fork}..${this.head}`, '--')) };
  }
}
