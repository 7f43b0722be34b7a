import { execFile } from 'node:child_process';
import { diskUsage } from '../../system/trees';
import { ownGitFolder } from '../../workspaces/removal/aside';

/**
 * The disk space of a worktree and of its git folder, which holds its submodules' clones. `du` does the work in another
 * process, and counts a file with several hard links once. Windows has no `du`.
 */
export async function sizeOf(worktree: string, signal: AbortSignal): Promise<number> {
  const folders = [worktree, ownGitFolder(worktree)].filter((folder) => folder !== null);
  const sizes = process.platform === 'win32' ? await Promise.all(folders.map(diskUsage)) : await du(folders, signal);
  return sizes.reduce((sum, bytes) => sum + bytes, 0);
}

/** `du` also fails when one file cannot be read, and then still prints the size of the rest. */
const du = (folders: string[], signal: AbortSignal) =>
  new Promise<number[]>((resolve, reject) => {
    execFile('du', ['-sk', ...folders], { signal }, (error, output) => {
      const kibibytes = output.match(/^\d+(?=\t)/gm);
      if (kibibytes) resolve(kibibytes.map((count) => Number(count) * 1024));
      else reject(error);
    });
  });
