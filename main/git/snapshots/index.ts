// Snapshots of a checkout's files, as git trees in an object folder of Codemux's own. See snapshot.ts for what they hold.
import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Queue } from '../../system/queue';
import type { AcceptedPrograms } from '../accepted-programs';
import type { Git } from '../git';
import { Repository } from '../repository';
import type { Snapshot, SnapshotPair } from './snapshot';

export type { Snapshot, SnapshotPair, Trees } from './snapshot';

const nameFor = (folder: string) => createHash('sha256').update(folder).digest('hex').slice(0, 16);

export class Snapshots {
  private readonly queue = new Queue();
  private readonly owners: (() => string[])[] = [];

  constructor(
    private readonly folder: string,
    private readonly git: Git,
    private readonly acceptedPrograms?: AcceptedPrograms,
  ) {}

  /**
   * The files of the whole checkout around `folder`, read after this call. Null outside a repository. Equal files give
   * equal trees.
   */
  async take(folder: string): Promise<Snapshot | null> {
    const repository = await Repository.around(this.git, folder, this.acceptedPrograms);
    if (!repository) return null;
    const { root } = repository;
    const store = await this.storeOf(repository);
    const write = async (name: string, variables: Record<string, string>) => {
      const index = repository.using({ ...variables, GIT_INDEX_FILE: path.join(store, `${nameFor(root)}.${name}`) });
      await index.text('add', '--all');
      return index.text('write-tree');
    };
    return this.queue.run(async () => ({
      root,
      tree: await write('tree', { GIT_OBJECT_DIRECTORY: path.join(store, 'objects') }),
      exact: await write('exact', { GIT_DIR: store, GIT_WORK_TREE: root }),
      skipped: [],
    }));
  }

  /** Makes two snapshots of one checkout ready to diff. */
  async pair(start: Snapshot, end: Snapshot): Promise<SnapshotPair> {
    return { start, end, skipped: [...start.skipped, ...end.skipped] };
  }

  /**
   * The repository around `folder`, in which git sees the snapshots' objects beside the user's own. Objects that git
   * writes there, as `merge-tree` does, go to Codemux's folder. Null outside a repository.
   */
  async repository(folder: string): Promise<Repository | null> {
    const repository = await Repository.around(this.git, folder, this.acceptedPrograms);
    if (!repository) return null;
    return repository.using({
      GIT_OBJECT_DIRECTORY: path.join(await this.storeOf(repository), 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: path.join(repository.folders.commonFolder, 'objects'),
    });
  }

  /**
   * A tree lasts for an hour after it was last taken, and for as long as an owner lists it. Call this once, as the
   * feature starts: `trees` is asked for the ids, of any repository, before each clean-up.
   */
  keep(trees: () => string[]): void {
    this.owners.push(trees);
  }

  private async storeOf({ folders }: Repository): Promise<string> {
    const store = path.join(this.folder, nameFor(folders.commonFolder));
    for (const part of ['objects', 'refs', 'info'])
      await mkdir(path.join(store, part), { recursive: true, mode: 0o700 });
    await writeFile(path.join(store, 'HEAD'), 'ref: refs/heads/none\n', { flag: 'wx' }).catch(() => {});
    await writeFile(path.join(store, 'info', 'attributes'), '* -text -ident !filter !working-tree-encoding\n');
    return store;
  }
}
