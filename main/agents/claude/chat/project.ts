// The project that a folder belongs to, and the files in it that configure Claude.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { isFolder, readIfPresent } from '../../../system/files';
import { homeIn } from '../../../system/home';

/** Entries of `.claude` that are instructions or Claude's own bookkeeping, and so can neither run nor allow anything. */
const HARMLESS = ['CLAUDE.md', 'rules', 'worktrees', 'scheduled_tasks.lock', '.DS_Store'];
const LOCAL_SETTINGS = 'settings.local.json';

export interface Project {
  /** The repository's main checkout, or the folder itself outside a repository. */
  root: string;
  /**
   * The folders that make this folder trusted if the user trusts any of them. Trust extends to subfolders and
   * worktrees, but not into another repository.
   */
  trustedBy: string[];
  /** Each `settings.local.json`, which is where Always allow saves its rules. */
  localFiles: string[];
  /** Settings, MCP servers, skills, commands and the like. */
  sharedFiles: string[];
}

export function projectOf(cwd: string, env: NodeJS.ProcessEnv): Project {
  const folder = realpathSync(cwd);
  const above = upFrom(folder);
  const checkout = above.find((one) => existsSync(path.join(one, '.git')));
  const root = checkout ? (ownerOfWorktree(checkout) ?? checkout) : folder;
  // Files in the home directory are the user's own settings, not the project's.
  const home = existsSync(homeIn(env)) ? realpathSync(homeIn(env)) : null;
  const files = [...new Set([...above, root])].filter((one) => one !== home).flatMap(configurationIn);
  const isLocal = (file: string) => path.basename(file) === LOCAL_SETTINGS;
  return {
    root,
    trustedBy: checkout ? [...above.slice(0, above.indexOf(checkout) + 1), root] : above,
    localFiles: files.filter(isLocal),
    sharedFiles: files.filter((file) => !isLocal(file)),
  };
}

function upFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...upFrom(parent)];
}

function configurationIn(folder: string): string[] {
  const [own, servers] = [path.join(folder, '.claude'), path.join(folder, '.mcp.json')];
  return [...(isFolder(own) ? entriesOf(own) : []), ...(existsSync(servers) ? [servers] : [])];
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (HARMLESS.includes(name) ? [] : path.join(folder, name)));
  } catch {
    // A folder that cannot be listed may hold anything.
    return [folder];
  }
}

/** The main checkout of a worktree. Any folder can claim to be a worktree, so the repository must link back to it. */
function ownerOfWorktree(folder: string): string | null {
  const marker = path.join(folder, '.git');
  try {
    const link = readIfPresent(marker)?.match(/^gitdir: (.*[/\\]\.git[/\\]worktrees[/\\].*)/)?.[1];
    if (!link) return null;
    const entry = realpathSync(path.resolve(folder, link));
    const linkBack = readIfPresent(path.join(entry, 'gitdir'))?.trim() ?? '';
    return path.resolve(entry, linkBack) === marker ? path.resolve(entry, '../../..') : null;
  } catch {
    // In a main checkout `.git` is a folder, and a worktree's repository may have moved.
    return null;
  }
}
