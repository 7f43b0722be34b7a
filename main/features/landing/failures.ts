// Gives a failed commit, merge, push or fetch its cause and its remedy.
import { CodemuxError, type Remedy } from '../../../protocol/errors';
import { oneLine } from '../../../protocol/text';
import { GitError } from '../../git/git';
import { isDiskFull, remoteFailure } from '../../workspaces/worktrees/failures';
import type { Outcome } from './command';

const MAX_QUOTED_CHARS = 300;
const QUOTED_LINES = 5;

export class StepFailure extends CodemuxError {
  constructor(
    readonly outcome: Outcome,
    message: string,
    remedy?: Remedy,
  ) {
    super('refused', message, remedy);
  }
}

/** No change to the files satisfies this hook, so its output is of no use to the agent. */
export const isAboutMessage = (hook: string | null | undefined): boolean => hook === 'commit-msg';

const lastLines = (output: string) => oneLine(output.split('\n').slice(-QUOTED_LINES).join(' '), MAX_QUOTED_CHARS);

function localCause({ output }: Outcome): string | null {
  const lock = output.match(/'([^']*\.lock)': File exists/)?.[1];
  if (lock) return `git is locked; if no git command is running, delete ${lock}`;
  if (output.includes("'hook' is not a git command"))
    return 'this git cannot run your hooks for it; install git 2.36 or newer';
  if (isDiskFull(new GitError(output))) return 'the disk is full; free some space';
  if (
    /Please tell me who you are|unable to auto-detect email|empty ident name|no (name|email) was given/.test(output)
  ) {
    return 'git does not know who you are; set user.name and user.email with git config --global';
  }
  if (!/failed to write commit object|failed to sign/.test(output)) return null;
  return /passphrase|pinentry|ioctl for device|\/dev\/tty/i.test(output)
    ? 'your signing key needs a passphrase, which cannot be asked here; unlock the key in ssh-agent or gpg-agent'
    : `git could not sign the commit (${lastLines(output)}); check user.signingkey, and that the key is unlocked`;
}

/** `result` says what is left, such as "nothing was committed". */
export function commandFailure(result: string, outcome: Outcome): StepFailure {
  const { hook, output } = outcome;
  if (outcome.stopped) {
    return new StepFailure(
      { ...outcome, hook: null },
      `${hook ? `the ${hook} hook` : 'git'} ${outcome.stopped}, so ${result}`,
    );
  }
  if (hook) {
    const remedy = isAboutMessage(hook) ? 'try again with a message that it accepts' : 'fix what it reports';
    return new StepFailure(outcome, `the ${hook} hook failed, so ${result}`, {
      cli: `${remedy}${output && `: ${lastLines(output)}`}`,
      window: isAboutMessage(hook) ? remedy : `${remedy}, or send it to the agent`,
    });
  }
  const other = `git said: ${lastLines(output) || 'nothing'}; fix that, and try again`;
  return new StepFailure(outcome, `${result}: ${localCause(outcome) ?? other}`);
}

const REMOTE_REMEDIES: [RegExp, string][] = [
  [/unreachable/, 'check your network connection, VPN or proxy'],
  [/host key/, 'connect to it once in a terminal, and accept its key'],
  [/password|credentials/, 'add your key to ssh-agent, or set up a credential helper, as gh auth setup-git does'],
  [/no repository/, 'check its address with git remote -v'],
];

/** A failure to reach the remote at all. */
export function connectionFailure(result: string, remote: string, outcome: Outcome): StepFailure {
  if (outcome.stopped || outcome.hook || localCause(outcome)) return commandFailure(result, outcome);
  if (
    /Permission to \S+ denied|not allowed to (push|upload)|access denied|Write access .* not granted/i.test(
      outcome.output,
    )
  ) {
    const remedy = 'ask for access, or add your fork as a remote and name it in remote.pushDefault';
    return new StepFailure(outcome, `${result}: you may not write to ${remote}; ${remedy}`);
  }
  const cause = remoteFailure(new GitError(outcome.output));
  const remedy =
    REMOTE_REMEDIES.find(([pattern]) => pattern.test(cause))?.[1] ?? 'check that git fetch works in a terminal';
  return new StepFailure(outcome, `${result}: git tried ${remote}, but ${cause}; ${remedy}`);
}
