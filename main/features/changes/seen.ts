// Decides what the user has seen. That is a git tree which has each file as it was when its diff was last on show, so a
// file that was never opened stays unseen. `turns` stores the tree, and a merge is refused while the files differ from it.
import type { Scope } from '../../../protocol/changes';
import type { Repository } from '../../git/repository';
import type { Snapshot, Snapshots } from '../../git/snapshots';
import type { Difference } from '../../git/snapshots/entries';
import { Queue } from '../../system/queue';
import { baseBranchOf } from '../../workspaces/base-branch';
import type { TurnsService } from '../turns';
import { changedEntries, withChanges } from './entries';

/** A diff that was on show. Without `paths`, the user has accepted all of its files as seen. */
interface Shown {
  scope: Scope;
  base: string;
  snapshot: string;
  paths?: string[];
}

interface Memory {
  queue: Queue;
  /** Each entry that was once in the seen tree, as its path, mode and id. */
  earlier: Set<string>;
  /** The starting point of the latest visit to the page, which must not expire while the page is open. */
  since?: string;
}

/** The commit that a task began from. */
const taskBaseOf = async (repository: Repository) => (await baseBranchOf(repository))?.fork ?? repository.head();

export class Seen {
  private readonly memories = new Map<string, Memory>();

  constructor(
    private readonly turns: Pick<TurnsService, 'lastSeen' | 'markSeen'>,
    private readonly snapshots: Pick<Snapshots, 'keep' | 'take'>,
  ) {
    snapshots.keep(() => [...this.memories.values()].flatMap(({ since }) => since ?? []));
  }

  /** What the user has seen, once the marks so far are made. Before any look and any turn, it is the task's base. */
  async of(workspaceId: string, repository: Repository): Promise<Snapshot> {
    await this.memoryOf(workspaceId).queue.idle;
    return this.current(workspaceId, repository);
  }

  mark(workspaceId: string, shown: Shown, repositoryOf: () => Promise<Repository>): Promise<void> {
    return this.memoryOf(workspaceId).queue.run(async () => {
      const repository = await repositoryOf();
      const { tree } = await this.current(workspaceId, repository);
      const unseen = await changedEntries(repository, tree, shown.snapshot);
      const wanted = (shown.paths ?? [...unseen.keys()]).filter((path) => unseen.has(path));
      if (wanted.length === 0) return;
      const hidden = await this.hiddenBy(shown, workspaceId, repository, tree);
      const changes = wanted.flatMap((path) => (hidden.has(path) ? [] : (unseen.get(path) ?? [])));
      if (changes.length === 0) return;
      const isAll = changes.length === unseen.size;
      await this.save(workspaceId, isAll ? shown.snapshot : await withChanges(repository, tree, changes), changes);
    });
  }

  /**
   * `since` is where a visit to the page started. A file that was read during the visit, and is now back to how it was
   * then, has left that view. So it must not count as unseen.
   */
  restore(workspaceId: string, since: string, repositoryOf: () => Promise<Repository>): Promise<void> {
    this.memoryOf(workspaceId).since = since;
    return this.memoryOf(workspaceId).queue.run(async () => {
      const tree = this.turns.lastSeen(workspaceId)?.tree ?? since;
      if (tree === since) return;
      const repository = await repositoryOf();
      const now = await this.snapshots.take(repository.root);
      if (!now) return;
      const [read, listed] = await Promise.all([
        changedEntries(repository, tree, since),
        changedEntries(repository, since, now.tree),
      ]);
      const back = [...read].flatMap(([path, entry]) =>
        !listed.has(path) && this.wasSeen(workspaceId, entry) ? entry : [],
      );
      if (back.length > 0) await this.save(workspaceId, await withChanges(repository, tree, back), back);
    });
  }

  /** Forgets every other workspace. */
  keepOnly(workspaceIds: string[]): void {
    for (const id of this.memories.keys()) if (!workspaceIds.includes(id)) this.memories.delete(id);
  }

  /**
   * The files whose diff starts from a version that the user has not seen, such as that of an earlier turn or of a
   * commit by the agent. Their diff shows only a part of what is new.
   */
  private async hiddenBy({ scope, base }: Shown, workspaceId: string, repository: Repository, seenTree: string) {
    if (scope === 'unseen' || scope === 'branch') return new Set<string>();
    const differing = await changedEntries(repository, seenTree, base);
    // A turn's diff counts only if it starts at the seen version. An older turn would set that version back.
    if (scope === 'turn') return new Set(differing.keys());
    const branch = await baseBranchOf(repository);
    const committed = branch && (await changedEntries(repository, branch.fork, base));
    const isHidden = ([path, entry]: [string, Difference]) =>
      (committed?.has(path) ?? true) && !this.wasSeen(workspaceId, entry);
    return new Set([...differing].filter(isHidden).map(([path]) => path));
  }

  private wasSeen(workspaceId: string, { path, after }: Difference): boolean {
    return this.memoryOf(workspaceId).earlier.has(JSON.stringify([path, after]));
  }

  private async save(workspaceId: string, tree: string, changes: Difference[]): Promise<void> {
    await this.turns.markSeen(workspaceId, tree);
    for (const { path, before } of changes) this.memoryOf(workspaceId).earlier.add(JSON.stringify([path, before]));
  }

  private async current(workspaceId: string, repository: Repository): Promise<Snapshot> {
    const last = this.turns.lastSeen(workspaceId);
    if (last) return last;
    const tree = await repository.text('rev-parse', `${await taskBaseOf(repository)}^{tree}`);
    return { root: repository.root, tree, exact: tree, skipped: [] };
  }

  private memoryOf(workspaceId: string): Memory {
    const memory = this.memories.get(workspaceId) ?? { queue: new Queue(), earlier: new Set() };
    this.memories.set(workspaceId, memory);
    return memory;
  }
}
