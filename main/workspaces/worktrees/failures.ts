// Says in plain words why git could not reach a remote, or could not check out a worktree.
import { CodemuxError, codeOf, messageOf } from '../../../protocol/errors';
import { oneLine } from '../../../protocol/text';
import { GitError } from '../../git/git';

const MAX_QUOTED_CHARS = 300;

const outputOf = (error: unknown) => (error instanceof GitError ? error.stderr : messageOf(error));

/** A remote's address may hold a password or a token. */
const quoted = (output: string) => oneLine(output.replace(/\/\/[^/\s]*@/g, '//'), MAX_QUOTED_CHARS);

/** Quotes git's first error line, which has the cause. The last line only names the operation that failed. */
const gitSaid = (error: unknown) => quoted(outputOf(error).match(/^(?:error|fatal): (.*)$/m)?.[1] ?? outputOf(error));

/** When git cannot write a file of a checkout, it does not print the system's reason. */
export const isDiskFull = (error: unknown): boolean =>
  /ENOSPC|EDQUOT|No space left|quota exceeded|Out of diskspace|unable to write (file|new)/i.test(outputOf(error));

export const isLocked = (error: unknown): boolean =>
  /\.lock': File exists|could not lock config file.*File exists|but expected [\da-f]+/.test(outputOf(error));

const REMOTE_CAUSES: [RegExp, string][] = [
  [/Host key verification failed/, 'ssh does not know its host key'],
  [/terminal prompts disabled|could not read (User|Pass)|unable to get password/i, 'it asks for a password'],
  [/Authentication failed|Permission denied \(|error: 40[13]/, 'it did not accept your credentials'],
  [/Could not resolve|Failed to connect|Couldn't connect|Connection (refused|timed)|unreachable/, 'it is unreachable'],
  [/does not appear to be a git|repository.* (not found|does not exist)/i, 'there is no repository at its address'],
  [/transport '.*' not allowed/, "git's protocol.allow setting forbids its address"],
  [/not our ref|did not contain [\da-f]+/, 'it does not have the commit'],
];

/** A clause about the remote, such as "it asks for a password". */
export function remoteFailure(error: unknown): string {
  if (codeOf(error) === 'timeout') return 'it did not answer in time';
  if (isDiskFull(error)) return 'the disk is full';
  if (isLocked(error)) return 'another git command holds a lock';
  return REMOTE_CAUSES.find(([pattern]) => pattern.test(outputOf(error)))?.[1] ?? gitSaid(error);
}

function checkoutCause(error: unknown): string {
  const output = outputOf(error);
  if (isDiskFull(error)) return 'the disk is full; free some space, for example on the Worktrees page';
  const filter = output.match(/^fatal: (.*): smudge filter (\S+) failed$/m);
  if (filter) return `the git filter "${filter[2]}" failed on ${quoted(filter[1] ?? '')}; install or repair it`;
  if (/git-lfs.*not found/.test(output)) return 'the repository needs Git LFS; install git-lfs';
  if (/promisor remote/.test(output)) {
    return `this partial clone must download files from its remote, but ${remoteFailure(error)}; check that git fetch works`;
  }
  const lock = output.match(/'([^']*\.lock)': File exists|could not lock config file (.*): File exists/);
  if (lock) return `git is locked; if no git command is running, delete ${lock[1] ?? `${lock[2]}.lock`}`;
  const holder = output.match(/already (?:checked out|used by worktree) at '(.*)'/)?.[1];
  if (holder) return `the branch is in use in ${holder}; open that folder, or choose another branch`;
  if (/EACCES|EROFS|Permission denied|Read-only file/.test(output)) {
    return `a folder cannot be written (${gitSaid(error)}); check its permissions`;
  }
  return gitSaid(error);
}

export function checkoutFailure(branch: string, error: unknown): CodemuxError {
  const code = isDiskFull(error) ? 'storage' : 'refused';
  return new CodemuxError(code, `could not make a worktree for ${branch}: ${checkoutCause(error)}`);
}

export function hookFailure(error: GitError): Error {
  const printed = quoted(error.stderr.trim().split('\n').slice(-3).join(' '));
  return new Error(`the repository's post-checkout hook failed${printed && ` (${printed})`}; fix the hook`);
}
