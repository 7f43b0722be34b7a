// Tracks the worktrees that are being created. Each has a record file from before the first step until `keep` is
// called, so that it can be rolled back: at once after a failure, or at the next start after a crash.
import { existsSync, lstatSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { devNull } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import type { Git } from '../../git/git';
import { writeAtomically } from '../../system/files';
import { ensurePrivateFolder } from '../../system/home';
import { newId } from '../../system/ids';
import { isSameProcess, processInfo, refOf, refreshProcesses, signalGroup } from '../../system/processes';
import { deleteTree } from '../../system/trees';
import { gitFolderOf, gitFoldersRegisteredIn, realFolder } from '../removal/links';
import { phrasesOf, type Unsaved, unsavedWork } from '../removal/unsaved-work';
import { HEADS } from './refs';

const recordSchema = z.object({
  version: z.literal(1),
  folder: z.string(),
  common_folder: z.string(),
  /** The checkout that ignored files are copied from. */
  source: z.string(),
  branch: z.string(),
  /** The git command that last ran in it. It outlives an app that is killed. */
  process: z.object({ pid: z.int(), started: z.string() }).nullable(),
  /** What was added to the repository's settings, so that git fetches the branch. */
  added_setting: z.object({ name: z.string(), value: z.string() }).optional(),
  /** It was found to hold no work, and its deletion has begun. */
  deleting: z.boolean(),
});
type UnfinishedRecord = z.infer<typeof recordSchema>;

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Other worktrees are in it.
  }
}

export class Unfinished {
  private constructor(
    private readonly git: Git,
    private readonly file: string,
    readonly record: UnfinishedRecord,
  ) {}

  /** Throws if the file cannot be written. Nothing may be made then. */
  static begin(git: Git, home: string, fields: Omit<UnfinishedRecord, 'version' | 'process' | 'deleting'>) {
    ensurePrivateFolder(home);
    const record = { version: 1 as const, ...fields, process: null, deleting: false };
    const unfinished = new Unfinished(git, path.join(home, `${newId()}.json`), record);
    unfinished.save();
    return unfinished;
  }

  /** A file that is damaged or from a newer version is skipped, and so its worktree stays. */
  static leftIn(git: Git, home: string): Unfinished[] {
    const names = existsSync(home) ? readdirSync(home).filter((name) => name.endsWith('.json')) : [];
    return names.flatMap((name) => {
      const file = path.join(home, name);
      try {
        return new Unfinished(git, file, recordSchema.parse(JSON.parse(readFileSync(file, 'utf8'))));
      } catch {
        return [];
      }
    });
  }

  /** The suffix of the reflog message of a branch created for this worktree. It proves that Codemux made the branch. */
  get branchMark(): string {
    return `by Codemux (${path.basename(this.file, '.json')})`;
  }

  readonly onSpawn = (pid: number): void => {
    void refreshProcesses().then(() => this.updateIfPossible({ process: refOf(pid) }));
  };

  finish(): void {
    rmSync(this.file, { force: true });
  }

  /** Uses SIGKILL, because on SIGTERM git deletes the folder before it has been checked for work. */
  async killGit(): Promise<void> {
    const { process } = this.record;
    if (!process?.started || !(await refreshProcesses())) return;
    const running = processInfo(process.pid);
    if (running && isSameProcess(running, process)) signalGroup(process.pid, 'SIGKILL');
  }

  /** Describes what somebody has put in the worktree. Files that a checkout had not yet written do not count. */
  async work(): Promise<string[]> {
    const { folder, source, deleting } = this.record;
    if (deleting || !existsSync(folder) || readdirSync(folder).every((name) => name === '.git')) return [];
    const gitFolder = gitFolderOf(folder);
    if (!gitFolder) return ['files that are not from git'];
    // Git writes the index last, and without it every file looks new.
    if (!existsSync(path.join(gitFolder, 'index'))) {
      rmSync(path.join(gitFolder, 'index.lock'), { force: true });
      await this.git.run(folder, ['read-tree', 'HEAD']);
    }
    const isUnwritten = ({ kind, name }: Unsaved) => {
      if (kind !== 'changed' && kind !== 'ignoredFile') return false;
      const stats = lstatSync(path.join(folder, name), { throwIfNoEntry: false });
      return !stats || stats.isDirectory() || stats.size === 0;
    };
    return phrasesOf((await unsavedWork(this.git, folder, source)).filter((work) => !isUnwritten(work)));
  }

  /** The folder goes first: on a full disk, git needs that room to delete the branch. */
  async undo(): Promise<void> {
    const { folder, common_folder } = this.record;
    this.updateIfPossible({ deleting: true });
    const gitFolders = gitFoldersRegisteredIn(common_folder, realFolder(folder));
    try {
      for (const tree of [folder, ...gitFolders]) await deleteTree(tree);
    } finally {
      // If the next start has to finish this deletion, it must first check again for the user's changes.
      this.updateIfPossible({ deleting: false });
    }
    removeIfEmpty(path.dirname(folder));
    removeIfEmpty(path.join(common_folder, 'worktrees'));
    await this.deleteOwnBranch();
    this.finish();
  }

  /** Deletes the branch only if it was created for this worktree and has never moved. */
  private async deleteOwnBranch(): Promise<void> {
    const { common_folder, branch, added_setting } = this.record;
    const run = (...args: string[]) =>
      this.git.run(common_folder, ['--git-dir=.', ...args], { settings: [`core.hooksPath=${devNull}`] });
    const log = await run('log', '--walk-reflogs', '--format=%gs', HEADS + branch, '--').catch(() => '');
    // On a full disk, git leaves an empty reflog of the branch that it could not create.
    const reflog = path.join(common_folder, 'logs', HEADS, branch);
    const stats = existsSync(reflog) ? lstatSync(reflog) : null;
    if (stats?.isFile() && stats.size === 0 && !existsSync(path.join(common_folder, HEADS, branch))) rmSync(reflog);
    if (log.includes('\n') || !log.endsWith(this.branchMark)) return;
    await run('branch', '--delete', '--force', '--', branch);
    if (!added_setting) return;
    // Git fails if the app died before it had added the setting.
    await run('config', '--fixed-value', '--unset', added_setting.name, added_setting.value).catch(() => {});
  }

  updateIfPossible(changes: Partial<UnfinishedRecord>): void {
    Object.assign(this.record, changes);
    try {
      if (existsSync(this.file)) this.save();
    } catch {
      // The disk is full. The file that is there is enough to undo the worktree.
    }
  }

  private save(): void {
    writeAtomically(this.file, JSON.stringify(this.record), 0o600, { durable: false });
  }
}
