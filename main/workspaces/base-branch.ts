// Finds the branch that the current branch was started from.

import type { Repository } from '../git/repository';
import { readOrigin } from './worktree-origin';

const TRUNKS = ['main', 'master', 'develop', 'trunk'];
const USUAL_BASES = [
  ...TRUNKS.map((name) => `refs/heads/${name}`),
  ...['upstream', 'origin'].flatMap((remote) => ['HEAD', ...TRUNKS].map((name) => `refs/remotes/${remote}/${name}`)),
];

async function candidates(repository: Repository): Promise<string[]> {
  const [own, worktrees] = await Promise.all([
    repository.text('symbolic-ref', '--quiet', 'HEAD').catch(() => ''),
    repository.text('worktree', 'list', '--porcelain'),
  ]);
  // A new worktree starts from whatever the main checkout has, which is listed first.
  const ofMainCheckout = worktrees.split('\n\n')[0]?.match(/(?<=^branch ).*$/m) ?? [];
  const ofTask = readOrigin(repository.folders.gitFolder)?.base ?? [];
  const wanted = [USUAL_BASES, ofMainCheckout, ofTask].flat();
  const format = '--format=%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)';
  const found = (await repository.text('for-each-ref', format, ...wanted)).split('\n').filter(Boolean);
  // The only possible base of a trunk branch, such as main, is its own copy on a remote.
  const trunk = TRUNKS.find((name) => own === `refs/heads/${name}`);
  return [...new Set(found)].filter((ref) => ref !== own && (!trunk || ref.endsWith(`/${trunk}`)));
}

/**
 * Finds the base branch: among the usual candidates, the one that HEAD is the fewest commits ahead of. Also returns the
 * commit at which the two diverged.
 */
export async function baseBranchOf(repository: Repository): Promise<{ name: string; fork: string } | null> {
  const measured = await Promise.all(
    (await candidates(repository)).map(async (ref) => {
      const fork = await repository.text('merge-base', 'HEAD', ref).catch(() => null);
      if (!fork) return [];
      const ahead = Number(await repository.text('rev-list', '--count', `${fork}..HEAD`, '--'));
      return { name: ref.replace(/^refs\/\w+\//, ''), fork, ahead };
    }),
  );
  return measured.flat().sort((a, b) => a.ahead - b.ahead)[0] ?? null;
}
