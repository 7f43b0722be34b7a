// The demo's GitHub: a bare repository in its home, and a file there that lists the pull requests.
import { execFileSync, spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import path from 'node:path';
import { readIfPresent, writeAtomically } from '../../../system/files';

export interface PullRequest {
  number: number;
  title: string;
  head: string;
  base: string;
  draft: boolean;
  /** Its one check runs until this time, and then passes. */
  checked_at: number;
  /** A reviewer's comment. */
  comment?: string;
  /** The commit that was merged. */
  merged?: string;
}

export const remoteFolder = (): string => path.join(homedir(), '.github', 'storefront.git');
const listFile = () => path.join(remoteFolder(), 'pull-requests.json');

export const readPullRequests = (): PullRequest[] => JSON.parse(readIfPresent(listFile()) ?? '[]');

export function savePullRequest(pull: PullRequest): void {
  const others = readPullRequests().filter(({ number }) => number !== pull.number);
  writeAtomically(listFile(), JSON.stringify([pull, ...others]));
}

const git = (...args: string[]) => execFileSync('git', args, { cwd: remoteFolder(), encoding: 'utf8' }).trim();

export const headOf = (pull: PullRequest): string => pull.merged ?? git('rev-parse', `refs/heads/${pull.head}`);

/** Its base takes only branches that are up to date, so a merge is a fast-forward. */
export const isUpToDate = (pull: PullRequest): boolean =>
  spawnSync('git', ['merge-base', '--is-ancestor', `refs/heads/${pull.base}`, headOf(pull)], { cwd: remoteFolder() })
    .status === 0;

export function merge(pull: PullRequest): void {
  const merged = headOf(pull);
  git('update-ref', `refs/heads/${pull.base}`, merged);
  savePullRequest({ ...pull, merged });
}
