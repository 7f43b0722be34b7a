// Codemux's own object folder for one repository, which all its worktrees share.
//
// Git writes here without seeing the user's objects. With alternates it would leave out each object that the user's
// repository has, where `git gc` may later delete it, and it would touch the time stamps of the user's packs.
import { mkdirSync, writeFileSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { readIfPresent, writeAtomically } from '../../system/files';
import { newId } from '../../system/ids';
import { Queue } from '../../system/queue';
import type { Repository } from '../repository';
import { type Entry, output, rowsOf, setInIndex, writeTree } from './entries';

/** A larger checkout is not copied whole. The rest stays in the user's repository until a diff needs it. */
const MAX_COPIED_BYTES = 512 * 1024 * 1024;
const UNBORN_HEAD = 'ref: refs/heads/none\n';
/** This file outranks every `.gitattributes`. */
const NO_CONVERSIONS = '* -text -ident !filter !working-tree-encoding\n';
/** The repository's settings that describe its file system. */
const FILE_SYSTEM_SETTINGS = ['core.ignorecase', 'core.precomposeunicode', 'core.symlinks', 'core.longpaths'];
const PRIVATE_INDEX_SETTINGS = ['core.untrackedCache=false', 'index.sparse=false', 'index.skipHash=true'];

export const objectFormatOf = (repository: Repository) => repository.setting('extensions.objectformat') ?? 'sha1';

export class ObjectStore {
  private readonly copies = new Queue();

  constructor(
    /** A bare git repository, without refs. */
    readonly folder: string,
    /** For files that are of no use after a restart. */
    private readonly scratch: string,
  ) {}

  get objects(): string {
    return path.join(this.folder, 'objects');
  }

  create(repository: Repository): void {
    for (const folder of [
      this.scratch,
      ...['objects/pack', 'refs', 'info'].map((name) => path.join(this.folder, name)),
    ])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    const format = `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${objectFormatOf(repository)}\n`;
    this.write('config', format);
    this.write('info/attributes', NO_CONVERSIONS);
    this.write('HEAD', UNBORN_HEAD);
  }

  /** Takes over the repository's own ignore rules. Codemux's home is ignored too, if it is inside the checkout. */
  async copyIgnoreRules({ root, folders }: Repository, home: string): Promise<void> {
    const rules = await readFile(path.join(folders.commonFolder, 'info', 'exclude'), 'utf8').catch(() => '');
    const below = path.relative(root, home).replaceAll(path.sep, '/');
    const isInside = below !== '' && !/^\.\.(\/|$)/.test(below) && !path.isAbsolute(below);
    this.write('info/exclude', isInside ? `${rules}\n/${below.replace(/[\\*?[]/g, '\\$&')}/\n` : rules);
  }

  scratchPath(): string {
    return path.join(this.scratch, newId());
  }

  /** The user's repository with its own settings and attributes. Git sees only the objects here. */
  converting(repository: Repository, index: string): Repository {
    const variables = { GIT_OBJECT_DIRECTORY: this.objects, GIT_INDEX_FILE: index };
    // The clean filter of Git LFS keeps a copy of each file that it reads.
    return repository.using(variables, [...PRIVATE_INDEX_SETTINGS, `lfs.storage=${lfsFolderOf(index)}`]);
  }

  /** The same repository, in which git sees the objects here beside the user's own. */
  withUserObjects(repository: Repository): Repository {
    const theirs = path.join(repository.folders.commonFolder, 'objects');
    // Without the quotes, a colon in the path would split it in two.
    return repository.using({
      GIT_OBJECT_DIRECTORY: this.objects,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(theirs),
    });
  }

  /** The user's files as the working tree of this repository, in which git converts nothing and runs no filter. */
  verbatim(repository: Repository, index = this.scratchPath()): Repository {
    const inherited = [...FILE_SYSTEM_SETTINGS, 'core.excludesfile'].flatMap((name) => {
      const value = repository.setting(name);
      return value === undefined ? [] : `${name}=${value || (FILE_SYSTEM_SETTINGS.includes(name) ? 'true' : '')}`;
    });
    return repository.using({ GIT_DIR: this.folder, GIT_WORK_TREE: repository.root, GIT_INDEX_FILE: index }, [
      ...PRIVATE_INDEX_SETTINGS,
      ...inherited,
      ...[`core.fileMode=${process.platform !== 'win32'}`, 'core.trustctime=true', 'core.checkStat=default'],
    ]);
  }

  /** Makes a git folder like a worktree's, for `withSplitIndex`. Gives the path of its index, which does not exist yet. */
  createIndexFolder(): string {
    const folder = this.scratchPath();
    mkdirSync(folder, { mode: 0o700 });
    writeFileSync(path.join(folder, 'commondir'), this.folder);
    writeFileSync(path.join(folder, 'HEAD'), UNBORN_HEAD);
    return path.join(folder, 'index');
  }

  /** Like `verbatim`, but git rewrites only the changed part of the index. It keeps the rest in the index's git folder. */
  withSplitIndex(repository: Repository, index: string): Repository {
    // Git names that other file by its hash.
    const settings = ['core.splitIndex=true', 'splitIndex.sharedIndexExpire=now', 'index.skipHash=false'];
    return this.verbatim(repository, index).using({ GIT_DIR: path.dirname(index) }, settings);
  }

  /** Copies those of the objects that are not yet here from the user's repository. The first ones have priority. */
  copy(repository: Repository, ids: string[]): Promise<void> {
    if (ids.length === 0) return Promise.resolve();
    return this.copies.run(async () => {
      const here = await sizesOf(this.verbatim(repository), ids);
      const both = this.withUserObjects(repository);
      const missing = ids.filter((id) => !here.has(id));
      let room = MAX_COPIED_BYTES;
      const wanted = [...(await sizesOf(both, missing))].flatMap(([id, bytes]) => {
        room -= bytes;
        return room < 0 ? [] : `${id}\n`;
      });
      const packs = path.join(this.objects, 'pack', 'pack');
      if (wanted.length > 0) await output(both, ['pack-objects', '--quiet', '--window=0', packs], wanted.join(''));
    });
  }

  /** The tree with these entries in place of its own. Null removes a path. */
  async edited(repository: Repository, tree: string, entries: Map<string, Entry | null>): Promise<string> {
    if (entries.size === 0) return tree;
    const file = this.scratchPath();
    const index = this.verbatim(repository, file);
    try {
      await this.withUserObjects(index).text('read-tree', tree);
      await setInIndex(index, entries);
      return await writeTree(index);
    } finally {
      await rm(file, { force: true });
    }
  }

  private write(name: string, content: string): void {
    const file = path.join(this.folder, name);
    if (readIfPresent(file) !== content) writeAtomically(file, content, 0o600, { durable: false });
  }
}

export const lfsFolderOf = (index: string): string => `${index}.lfs`;

/** The size of each of these objects that the repository has. */
export async function sizesOf(repository: Repository, ids: string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const query = ['cat-file', '--buffer', '--batch-check=%(objectname) %(objectsize)'];
  const listing = await output(repository, query, `${ids.join('\n')}\n`);
  return new Map(await rowsOf(listing, /^(\w+) (\d+)$/gm, (id, bytes) => [id, Number(bytes)] as const));
}
