// Merges snapshots in memory, with `git merge-tree`, to learn which files would conflict.
//
// Git runs with a git folder of Codemux's own and without any settings file, so no merge driver is defined. The
// checkout's `.gitattributes` still choose among git's built-in drivers, such as `union` and `binary`. Files in conflict
// that have a driver which may run get a second merge, in an empty folder, because git writes a driver's input there.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { devNull, tmpdir } from 'node:os';
import path from 'node:path';
import { GitError } from '../../git/git';
import type { Repository } from '../../git/repository';
import { attributesFor, type Driver, driversFor } from './drivers';

const SHA1_CHARS = 40;
const WITHOUT_SETTINGS = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_COUNT: '0',
  GIT_CONFIG_PARAMETERS: '',
};
/** The same files on the same commit always give the same commit, so comparing again stores nothing new. */
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Codemux'],
    [`GIT_${role}_EMAIL`, 'codemux@localhost'],
    [`GIT_${role}_DATE`, '@4000000000 +0000'],
  ]),
);
/** Where a file and a folder have one name, git reports the file as `NAME~COMMIT`. */
const SIDE_SUFFIX = /~[0-9a-f]{40,64}$/;

/** A checkout's files, and the commit that they started from. */
export interface Side {
  repository: Repository;
  head: string;
  tree: string;
}

async function mergeTree(repository: Repository, commits: string[], flags: string[] = []): Promise<string[]> {
  try {
    await repository.bytes([...flags, 'merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...commits]);
    return [];
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.stderr.includes('unrelated histories')) return [];
    // A merge with conflicts exits with 1, and prints its tree and then the files.
    const [tree, ...files] = Buffer.concat(error.stdout).toString().split('\0').filter(Boolean);
    if (!tree) throw error;
    return [...new Set(files.map((file) => file.replace(SIDE_SUFFIX, '')))];
  }
}

/** Those of the driver's files that it merges cleanly. */
async function resolvedBy({ command, files }: Driver, repository: Repository, commits: string[]): Promise<string[]> {
  const folder = await mkdtemp(path.join(tmpdir(), 'codemux-merge-'));
  try {
    await writeFile(path.join(folder, '.gitattributes'), attributesFor(files, 'allowed'));
    const withDriver = repository.using({ GIT_WORK_TREE: folder }, [`merge.allowed.driver=${command}`]);
    // Git gives up if a driver crashes, and so would the user's own merge.
    const remaining = new Set(await mergeTree(withDriver, commits, ['-C', folder]).catch(() => files));
    return files.filter((file) => !remaining.has(file));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export class Merger {
  private readonly gitFolders = new Map<string, Promise<string>>();

  constructor(private readonly folder: string) {}

  /** Before git 2.40, `merge-tree` takes only commits. No ref names this one. */
  async commitOf(side: Side): Promise<string> {
    return (await this.isolated(side)).text('commit-tree', '-p', side.head, '-m', 'Snapshot', side.tree);
  }

  /** The files in conflict. `side` gives the attributes. */
  async conflictsBetween(side: Side, ours: string, theirs: string): Promise<string[]> {
    const repository = await this.isolated(side);
    const files = new Set(await mergeTree(repository, [ours, theirs]));
    for (const driver of files.size > 0 ? await driversFor(side.repository, [...files]) : [])
      for (const file of await resolvedBy(driver, repository, [ours, theirs])) files.delete(file);
    return [...files];
  }

  private async isolated({ repository, head }: Side): Promise<Repository> {
    const format = head.length === SHA1_CHARS ? 'sha1' : 'sha256';
    const gitFolder = this.gitFolders.get(format) ?? this.makeGitFolder(format);
    this.gitFolders.set(format, gitFolder);
    gitFolder.catch(() => this.gitFolders.delete(format));
    return repository.using({
      ...WITHOUT_SETTINGS,
      ...IDENTITY,
      GIT_DIR: await gitFolder,
      GIT_WORK_TREE: repository.root,
      GIT_SHALLOW_FILE: path.join(repository.folders.commonFolder, 'shallow'),
    });
  }

  /** It holds no objects: `Snapshots.repository` has told git where those are. */
  private async makeGitFolder(format: string): Promise<string> {
    const gitFolder = path.join(this.folder, format);
    await mkdir(path.join(gitFolder, 'refs'), { recursive: true, mode: 0o700 });
    await writeFile(path.join(gitFolder, 'HEAD'), 'ref: refs/heads/none\n');
    const settings = `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${format}\n`;
    await writeFile(path.join(gitFolder, 'config'), settings);
    return gitFolder;
  }
}
