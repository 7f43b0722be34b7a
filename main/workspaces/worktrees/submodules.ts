// Checks out a new worktree's submodules, and theirs in turn. Git gives each worktree its own clone of every submodule.
// That clone is made from the main checkout's where there is one, which is quick and needs no network.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { asTitle } from '../../../protocol/text';
import type { Git } from '../../git/git';
import { isFolder } from '../../system/files';
import { isInside } from '../folders';
import { isDiskFull, remoteFailure } from './failures';
import type { Project } from './project';
import { WITHOUT_PROMPTS } from './remotes';

const CLONE_WITHIN_MS = 300_000;

/** The submodules that a checkout has a folder for. A sparse checkout leaves others out. */
export async function submodulesOf(git: Git, checkout: string): Promise<{ name: string; folder: string }[]> {
  if (!existsSync(path.join(checkout, '.gitmodules'))) return [];
  const query = ['config', '-z', '--file', '.gitmodules', '--get-regexp', String.raw`^submodule\..*\.path$`];
  const declared = (await git.list(checkout, query).catch(() => [])).flatMap((entry) => {
    const [, name, relative] = entry.match(/^submodule\.(.*)\.path\n(.*)$/s) ?? [];
    return name && relative ? { name, relative } : [];
  });
  // The file may still name a folder that is no longer a submodule.
  const entries = await git.list(checkout, ['ls-files', '-z', '--stage']);
  const linked = new Set(entries.flatMap((entry) => entry.match(/^160000 \w+ \d\t(.*)$/s)?.[1] ?? []));
  return declared
    .filter(({ relative }) => linked.has(relative))
    .map(({ name, relative }) => ({ name, folder: path.join(checkout, relative) }))
    .filter(({ folder }) => isFolder(folder));
}

/** Returns a note for each submodule that stays empty. Only a full disk makes it reject. */
export async function checkOutSubmodules(project: Project, top: string, onSpawn: (pid: number) => void) {
  const { git, shared } = project;
  const notes: string[] = [];
  const run = (folder: string, args: string[], settings: string[] = []) =>
    git.run(folder, args, {
      settings: [...WITHOUT_PROMPTS.settings, ...settings],
      variables: WITHOUT_PROMPTS.variables,
      timeLimitMs: CLONE_WITHIN_MS,
      onSpawn,
    });

  async function checkOut(parent: string, name: string, folder: string, local: string): Promise<void> {
    const pathspec = ['--', `:(literal)${path.relative(parent, folder)}`];
    // `submodule init` would turn on, in the main checkout too, a submodule that the user has turned off.
    if ((await run(parent, ['config', '--bool', `submodule.${name}.active`]).catch(() => '')) === 'false') return;
    // This writes the settings that all worktrees share.
    await shared.writes.run(() => shared.retryIfLocked(() => run(parent, ['submodule', 'init', ...pathspec])));
    const update = ['submodule', '--quiet', 'update', ...pathspec];
    if (existsSync(path.join(local, 'HEAD')) && !name.includes('=')) {
      const setting = `submodule.${name}.url`;
      const url = await run(parent, ['config', setting]);
      const isDone = await run(parent, update, [`${setting}=${local}`, 'protocol.file.allow=always']).then(
        () => true,
        () => false,
      );
      if (existsSync(path.join(folder, '.git'))) {
        await run(folder, ['remote', 'set-url', '--', 'origin', url]);
        const copyBranches = ['fetch', '--prune', '--no-recurse-submodules', local, '+refs/remotes/*:refs/remotes/*'];
        await run(folder, copyBranches, ['protocol.file.allow=always']);
      }
      if (isDone) return;
      // A clone that was not checked out looks as if all its files were deleted.
      update.splice(3, 0, '--force');
    }
    await run(parent, update);
  }

  async function checkOutAll(parent: string, localModules: string): Promise<void> {
    for (const { name, folder } of await submodulesOf(git, parent)) {
      const local = path.join(localModules, name);
      if (!isInside(local, localModules)) continue;
      try {
        await checkOut(parent, name, folder, local);
      } catch (error) {
        if (isDiskFull(error)) throw error;
        const cause = `${asTitle(path.relative(top, folder))} could not be checked out: ${remoteFailure(error)}`;
        notes.push(`The submodule ${cause}. Run git submodule update --init --recursive in the worktree.`);
        continue;
      }
      await checkOutAll(folder, path.join(local, 'modules'));
    }
  }

  await checkOutAll(top, path.join(project.location.commonFolder, 'modules'));
  return notes;
}
