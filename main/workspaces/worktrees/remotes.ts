// Asks a remote about one branch, and fetches it. Nobody is there to type a password, so git must never ask for one.
import type { Git, RunOptions } from '../../git/git';
import { remoteFailure } from './failures';
import type { Project } from './project';
import { HEADS, REMOTES } from './refs';
import type { RemoteAnswer } from './shared-state';

/** The user waits for this with every new task, so a remote that does not answer is given up quickly. */
const ANSWER_WITHIN_MS = 5000;
/** A fetch starts only after the remote has answered. */
const FETCH_WITHIN_MS = 20_000;

export const WITHOUT_PROMPTS = {
  settings: ['credential.interactive=false'],
  // An empty GIT_ASKPASS also turns off core.askPass.
  variables: { GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' },
} satisfies RunOptions;

/** Changes one remote-tracking branch, and nothing else. */
const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-auto-gc', '--no-recurse-submodules'];

/** Brings the remote-tracking branch up to date. With a null `branch`, that of the remote's default branch. */
export function updateFromRemote(project: Project, remote: string, branch: string | null): Promise<RemoteAnswer> {
  return project.shared.once(`${remote} ${branch ?? ''}`, async () => {
    // A remote's address may be a path that is relative to the main checkout.
    const { git, root: folder, shared } = project;
    let found: Awaited<ReturnType<typeof ask>> = null;
    try {
      found = await ask(git, folder, remote, branch);
      if (!found) return { branch: null, failure: null };
      const tracking = `${REMOTES}${remote}/${found.branch}`;
      if ((await project.commitOf(tracking)) !== found.commit) {
        const args = [...FETCH, '--no-prune', '--refmap=', '--', remote, `+${HEADS}${found.branch}:${tracking}`];
        await shared.retryIfLocked(() => git.run(folder, args, { ...WITHOUT_PROMPTS, timeLimitMs: FETCH_WITHIN_MS }));
      }
      return { branch: found.branch, failure: null };
    } catch (error) {
      return { branch: found?.branch ?? null, failure: remoteFailure(error) };
    }
  });
}

async function ask(git: Git, folder: string, remote: string, branch: string | null) {
  const ref = branch ? HEADS + branch : 'HEAD';
  const args = ['ls-remote', '--symref', ...(branch ? ['--heads'] : []), '--', remote, ref];
  const answer = await git.run(folder, args, { ...WITHOUT_PROMPTS, timeLimitMs: ANSWER_WITHIN_MS });
  // The pattern also matches longer names that end with it, such as refs/remotes/origin/HEAD.
  const values = answer.split('\n').flatMap((line) => (line.endsWith(`\t${ref}`) ? line.split('\t', 1) : []));
  const commit = values.find((value) => !value.startsWith('ref: '));
  const name = branch ?? values[0]?.match(/^ref: refs\/heads\/(.+)/)?.[1];
  return commit && name ? { branch: name, commit } : null;
}
