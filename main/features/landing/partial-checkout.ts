// Git leaves a checkout half updated if it fails while it writes the files, as on a full disk or when Git LFS cannot
// download one. The rest would then read as the user's own changes.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { differencesBetween, GITLINK } from '../../git/snapshots/entries';
import { statsOf } from './files';
import type { Situation } from './step';

/**
 * Puts back the files that a failed merge of the changes `from`..`to` has touched in `folder`, which was clean. Only a
 * file that is missing, empty or the same as in `to` is replaced, so nothing that the user has just written is lost.
 */
export async function undoPartialCheckout(
  { services, repository }: Situation,
  folder: string,
  from: string,
  to: string,
) {
  const git = (args: string[], files: string[] = []) =>
    services.git
      .run(folder, ['--literal-pathspecs', ...args], { input: Buffer.from(files.join('\0')) })
      .catch(() => '');
  const changes = (await differencesBetween(repository, from, to))
    .filter(({ before, after }) => before?.mode !== GITLINK && after?.mode !== GITLINK)
    .map((change) => ({ ...change, stats: statsOf(path.join(folder, change.path)) }));
  const onDisk = changes.filter(({ stats }) => stats?.isFile());
  const ids = (await git(['hash-object', '--', ...onDisk.map(({ path }) => path)])).split('\n');
  const written = onDisk.filter(({ stats, after }, index) => stats?.size === 0 || (after && ids[index] === after.id));
  for (const file of written) rmSync(path.join(folder, file.path));

  const touched = [...written, ...changes.filter(({ stats }) => !stats)].map(({ path }) => path);
  if (touched.length === 0) return;
  await git(['reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul'], touched);
  await git(['checkout-index', '--quiet', '-z', '--stdin'], touched);
}
