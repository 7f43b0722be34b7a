// `git merge-tree --write-tree` came with git 2.38. With an older git the user is told once, and not at every start.
import * as z from 'zod';
import type { Git } from '../../git/git';
import { expandTilde } from '../../system/home';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';

const VERSION = 1;
const schema = z.object({ old_git_reported: z.string() });

export async function canMergeInMemory(git: Git, file: string, notices: Notices): Promise<boolean> {
  const [version, major, minor] = (await git.run(expandTilde('~'), ['version'])).match(/(\d+)\.(\d+)/) ?? [];
  if (!version || Number(major) > 2 || Number(minor) >= 38) return true;
  const store = new Store(file, VERSION, schema, notices);
  if (store.loadIfReadable()?.old_git_reported === version) return false;
  notices.add(
    'info',
    `Cards cannot show conflicts ahead with git ${version}. Install git 2.38 or newer, and restart Codemux.`,
  );
  store.keep({ old_git_reported: version });
  return false;
}
