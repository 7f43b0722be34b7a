// Frees a removed worktree's branch for the user, and checks it out again when the worktree comes back.
// Only HEAD changes, never the index or a file. Either step can be run again after a crash.
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import type { Git } from '../../git/git';
import { readIfPresent, writeAtomically } from '../../system/files';

/** This file is in the worktree's git folder, so that it lasts exactly as long as the HEAD that it describes. */
const SAVED_HEAD = 'codemux-head.json';
const savedHeadSchema = z.object({ version: z.literal(1), branch: z.string().nullable(), commit: z.string() });
type SavedHead = z.infer<typeof savedHeadSchema>;

const HEADS = 'refs/heads/';
const REBASES = ['rebase-merge', 'rebase-apply'];
/** While one of these files exists, git counts the branch that the file names as checked out. */
const BRANCH_FILES = [...REBASES, 'BISECT_START', 'BISECT_LOG'];
const hidden = (name: string) => `${name}.codemux`;
/** The files that name the commits of an unfinished merge or rebase. `git gc` would delete those commits. */
const COMMIT_FILES = [
  ...['MERGE_HEAD', 'MERGE_AUTOSTASH', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'],
  ...REBASES.flatMap((rebase) => ['orig-head', 'autostash'].map((name) => path.join(hidden(rebase), name))),
];
const SUBSTITUTES_TRIED = 20;
const SETTINGS = [`core.hooksPath=${devNull}`, 'user.name=Codemux', 'user.email=codemux@localhost'];

export class WorktreeHead {
  constructor(
    private readonly git: Git,
    private readonly worktree: string,
    private readonly gitFolder: string,
  ) {}

  /** Detaches HEAD. The detached HEAD protects the worktree's commits from `git gc`, even if the branch is deleted. */
  async release(): Promise<void> {
    const head = this.saved() ?? (await this.save());
    if (!head) return;
    for (const name of BRANCH_FILES) this.rename(name, hidden(name));
    await this.run('update-ref', '--no-deref', 'HEAD', await this.commitReachingAll(head.commit));
  }

  /** Checks the saved branch out again. Returns a note for the user if it had to use another branch. */
  async restore(): Promise<string | null> {
    const head = this.saved();
    if (!head) return null;
    await this.run('update-ref', '--no-deref', 'HEAD', head.commit);
    const wanted = head.branch ?? this.rebasedBranch();
    const branch = wanted && (await this.usableBranch(wanted, head.branch ? head.commit : this.rebasedCommit()));
    if (branch && head.branch) await this.run('symbolic-ref', 'HEAD', HEADS + branch);
    else if (branch) writeFileSync(this.rebaseFile('head-name'), `${HEADS}${branch}\n`);
    for (const name of BRANCH_FILES) this.rename(hidden(name), name);
    this.deleteSaved();
    if (branch === wanted) return null;
    const place = branch ? `on the new branch ${branch}` : 'on no branch';
    return `The branch ${wanted} has moved or is in use elsewhere, so the worktree is ${place}, with its old commits.`;
  }

  deleteSaved(): void {
    rmSync(this.file(SAVED_HEAD), { force: true });
  }

  /** Returns null on a branch that has no commit yet, since there is then no branch to free. */
  private async save(): Promise<SavedHead | null> {
    const commit = await this.commitOf('HEAD');
    if (!commit) return null;
    const head = { version: 1 as const, branch: (await this.run('branch', '--show-current')) || null, commit };
    writeAtomically(this.file(SAVED_HEAD), JSON.stringify(head));
    return head;
  }

  private saved(): SavedHead | null {
    const text = readIfPresent(this.file(SAVED_HEAD));
    return text === null ? null : savedHeadSchema.parse(JSON.parse(text));
  }

  private async commitReachingAll(head: string): Promise<string> {
    const others = COMMIT_FILES.flatMap((name) => readIfPresent(this.file(name))?.match(/^[0-9a-f]{40,}$/gm) ?? []);
    if (others.length === 0) return head;
    const parents = [head, ...others].flatMap((commit) => ['-p', commit]);
    return this.run('commit-tree', ...parents, '-m', 'Keep the commits of a removed worktree', `${head}^{tree}`);
  }

  /** Returns `wanted` if it is free and still at `commit`, or was deleted. Otherwise creates another branch there. */
  private async usableBranch(wanted: string, commit: string): Promise<string | null> {
    const checkedOut = (await this.run('worktree', 'list', '--porcelain')).split('\n');
    // The name has no slashes, since git cannot create `fix/…` while a branch `fix` exists.
    const substitute = `${wanted.replaceAll('/', '-')}-reopened`;
    const numbered = Array.from({ length: SUBSTITUTES_TRIED }, (_, index) => `${substitute}-${index + 2}`);
    for (const branch of [wanted, substitute, ...numbered]) {
      if (checkedOut.includes(`branch ${HEADS}${branch}`)) continue;
      // With an empty old value git creates the branch only if there is none.
      await this.run('update-ref', HEADS + branch, commit, '').catch(() => {});
      if ((await this.commitOf(HEADS + branch)) === commit) return branch;
    }
    return null;
  }

  private rebasedBranch(): string | null {
    const name = readIfPresent(this.rebaseFile('head-name'))?.trim();
    return name?.startsWith(HEADS) ? name.slice(HEADS.length) : null;
  }

  private rebasedCommit(): string {
    return readIfPresent(this.rebaseFile('orig-head'))?.trim() ?? '';
  }

  private rebaseFile(name: string): string {
    const folders = REBASES.map((rebase) => this.file(hidden(rebase)));
    return path.join(folders.find(existsSync) ?? this.gitFolder, name);
  }

  private commitOf(revision: string): Promise<string | null> {
    return this.run('rev-parse', '--verify', '--quiet', revision).catch(() => null);
  }

  private rename(from: string, to: string): void {
    if (existsSync(this.file(from))) renameSync(this.file(from), this.file(to));
  }

  private file(name: string): string {
    return path.join(this.gitFolder, name);
  }

  private run(...args: string[]): Promise<string> {
    return this.git.run(this.worktree, args, { settings: SETTINGS });
  }
}
