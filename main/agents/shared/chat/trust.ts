// Asks the user to trust a folder, for agents that show no trust dialog of their own in a chat.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { ALLOW, DENY } from '../../../../protocol/choices';
import type { Asking } from '../../../../protocol/questions';
import { readIfPresent } from '../../../system/files';
import { homeIn } from '../../../system/home';
import { shortPath } from '../../../system/short-path';
import { permission } from '../permission';
import { readForDiff } from '../read-for-diff';

/** Small enough that three such files fit in one question. */
const MAX_SHOWN_CHARS = 50_000;

export interface TrustScope {
  /** The repository's main checkout, or the folder itself outside a repository. */
  root: string;
  /**
   * The folders that make this folder trusted if the user trusts any of them. Trust extends to subfolders and
   * worktrees, but not into another repository.
   */
  trustedBy: string[];
  /** The folder's real path, and then each of its parents. */
  above: string[];
}

export function trustScopeOf(cwd: string): TrustScope {
  const folder = realpathSync(cwd);
  const above = upFrom(folder);
  const checkout = above.find((one) => existsSync(path.join(one, '.git')));
  const root = checkout ? (ownerOfWorktree(checkout) ?? checkout) : folder;
  return { root, above, trustedBy: checkout ? [...above.slice(0, above.indexOf(checkout) + 1), root] : above };
}

/** Files in the home directory are the user's own settings, not a project's. */
export function withoutHome(folders: string[], env: NodeJS.ProcessEnv): string[] {
  const home = existsSync(homeIn(env)) ? realpathSync(homeIn(env)) : null;
  return folders.filter((one) => one !== home);
}

/** `effect` says what the trusted `files` may then do. Those in JSON are shown whole. */
export function trustAsking(root: string, files: string[], cwd: string, effect: string): Asking {
  const listing = files.map((file) =>
    file.endsWith('.json') ? `${shortPath(file, cwd)}:\n${contentOf(file)}` : shortPath(file, cwd),
  );
  const grants = `Chats in this project, its subfolders and its worktrees load these files, now and after any change. ${effect}`;
  return {
    ...permission(`Trust the folder ${root}?`, { format: 'text', text: listing.join('\n\n') }),
    choices: [
      { ...ALLOW, label: 'Trust', detail: grants },
      { ...DENY, label: 'Not now' },
    ],
    takes_text: false,
  };
}

function contentOf(file: string): string {
  try {
    const text = readForDiff(file) ?? '';
    if (text.length <= MAX_SHOWN_CHARS) return text.trimEnd();
  } catch {
    // The file is too large, or is not a regular file.
  }
  return '(This file cannot be shown here. Read it before you trust the folder.)';
}

function upFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...upFrom(parent)];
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
