// Fetches one branch, and pushes one commit.
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { oneLine } from '../../../protocol/text';
import { HEADS, REMOTES } from '../../workspaces/worktrees/refs';
import type { Outcome } from './command';
import { connectionFailure, StepFailure } from './failures';
import { type Attempt, planned } from './step';

const NOT_PUSHED = 'nothing was pushed';
const MAX_QUOTED_CHARS = 300;
const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--no-prune',
  '--refmap=',
];

/** A remote's address may be a path from the main checkout, but a pre-push hook must run in this one. */
function runWithRemote({ run, repository, project, refs }: Attempt, remote: string, args: string[]): Promise<Outcome> {
  const address = refs.setting(`remote.${remote}.url`) ?? '';
  const resolved = /^\.\.?\//.test(address)
    ? ['-c', `url.${path.resolve(project.root, address)}.insteadOf=${address}`]
    : [];
  return run(repository.root, [...resolved, ...args]);
}

/** Brings the remote-tracking branch up to date. Returns false if the remote has no such branch. */
export async function fetchBranch(attempt: Attempt, remote: string, branch: string): Promise<boolean> {
  const outcome = await runWithRemote(attempt, remote, [
    ...FETCH,
    '--',
    remote,
    `+${HEADS}${branch}:${REMOTES}${remote}/${branch}`,
  ]);
  if (outcome.succeeded || outcome.output.includes("couldn't find remote ref")) return outcome.succeeded;
  throw connectionFailure('nothing was fetched', remote, outcome);
}

export async function fetchBase(attempt: Attempt): Promise<void> {
  const copy = attempt.base?.remote;
  if (copy?.remote) await fetchBranch(attempt, copy.remote, copy.branch);
}

const remoteLinesIn = (output: string) => [...output.matchAll(/^remote: *(\S.*?) *$/gm)].map(([, line = '']) => line);

/** GitLab, Gitea, Bitbucket and Gerrit print the page of the branch's merge request. A banner may have other links. */
export function addressIn(output: string): string | undefined {
  const addresses = remoteLinesIn(output)
    .flatMap((line) => line.match(/(?<!\S)https?:\/\/[^\s<>"]+/g) ?? [])
    .filter((address) => URL.canParse(address))
    .map((address) => new URL(address).href);
  return addresses.find((address) => /merge.request|pull|compare|\/\+\/\d/.test(address)) ?? addresses[0];
}

async function pushFailure(attempt: Attempt, outcome: Outcome): Promise<StepFailure> {
  const { remote, branch, name } = planned(attempt.pushed);
  const [, side, reason = ''] = outcome.output.match(/^!\t.*\t\[(rejected|remote rejected)\] \((.*)\)$/m) ?? [];
  if (!side) return connectionFailure(NOT_PUSHED, remote, outcome);
  const failure = (cause: string, remedy: { cli: string; window: string }) =>
    new StepFailure({ ...outcome, hook: null }, `${NOT_PUSHED}: ${cause}`, remedy);
  if (side === 'rejected') {
    // With those commits fetched, the next step is to update from them.
    await fetchBranch(attempt, remote, branch).catch(() => {});
    return failure(`${name} has commits that are not here`, {
      cli: 'run the command again to merge them in',
      window: `choose Update from ${name}, and push again`,
    });
  }
  const said = oneLine(remoteLinesIn(outcome.output).join(' ') || reason, MAX_QUOTED_CHARS).replace(/\.$/, '');
  const isProtected = /protected branch|through a pull request/i.test(outcome.output);
  const remedy = isProtected
    ? 'put the commits on another branch with git switch -c NAME, and open a pull request from there'
    : 'fix what it reports, and push again';
  const cause = isProtected ? `${branch} is a protected branch on ${remote}` : `${remote} refused the commits`;
  return failure(`${cause} (${said})`, { cli: remedy, window: remedy });
}

/** Pushes exactly the commit that was shown. Returns the address that the remote printed, if it printed one. */
export async function pushBranch(attempt: Attempt): Promise<string | undefined> {
  const { services, repository, refs } = attempt;
  const { remote, branch, name, copy, extra, isFollowed } = planned(attempt.pushed);
  const own = planned(attempt.own);
  if (!refs.remotes.includes(remote)) {
    throw new CodemuxError(
      'refused',
      `${own.branch} is set to be pushed to an address that is no remote; add it with git remote add`,
    );
  }
  // The lease lets the push replace only the commit that was examined.
  const lease = extra === 'rewritten' ? [`--force-with-lease=${HEADS}${branch}:${copy?.commit}`] : [];
  const outcome = await runWithRemote(attempt, remote, [
    'push',
    '--porcelain',
    ...lease,
    '--',
    remote,
    `${own.commit}:${HEADS}${branch}`,
  ]);
  if (!outcome.succeeded) throw await pushFailure(attempt, outcome);

  const git = (...args: string[]) => services.git.run(repository.root, args);
  // A clone of a single branch does not record this by itself.
  await git('update-ref', REMOTES + name, own.commit);
  // With a separate remote for pushes, the user means the branch to go on following its base.
  const hasPushRemote = refs.setting(`branch.${own.branch}.pushremote`) ?? refs.setting('remote.pushdefault');
  if (!isFollowed && !(hasPushRemote && refs.setting(`branch.${own.branch}.merge`))) {
    await git('config', '--replace-all', `branch.${own.branch}.remote`, remote);
    await git('config', '--replace-all', `branch.${own.branch}.merge`, HEADS + branch);
  }
  return addressIn(outcome.output);
}
