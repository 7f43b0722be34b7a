// Where a branch is pushed, according to git's settings.
import type { Repository } from './repository';

export interface PushTarget {
  /** A remote's name, or the address that `gh pr checkout` puts in its place. Empty if there is no remote. */
  remote: string;
  /** The branch's name on that remote. */
  branch: string;
  /** The branch is set to follow this copy of it. */
  isFollowed: boolean;
}

interface Settings {
  remotes: string[];
  /** The section and the key of `name` are in lower case. */
  setting(name: string): string | undefined;
}

/** A branch often follows the branch that it started from, such as upstream/main. It is never pushed to one of `bases`. */
function pushTargetOf({ remotes, setting }: Settings, branch: string, bases: string[]): PushTarget {
  const own = (key: string) => setting(`branch.${branch}.${key}`);
  const [followed = '.', followedName = ''] = [own('remote'), own('merge')?.match(/^refs\/heads\/(.+)/)?.[1]];
  const mayRename = !remotes.includes(followed) || /^(upstream|tracking)$/.test(setting('push.default') ?? '');
  const pushesToFollowed =
    followed !== '.' && (followedName === branch || (mayRename && !bases.includes(followedName)));
  const usual = remotes.includes('origin') ? 'origin' : (remotes[0] ?? '');
  const remote = own('pushremote') ?? setting('remote.pushdefault') ?? (pushesToFollowed ? followed : usual);
  const isFollowed = pushesToFollowed && remote === followed;
  return { remote, branch: (isFollowed && followedName) || branch, isFollowed };
}

/** Each entry's commit and subject, oldest first. */
async function reflogOf(repository: Repository, ref: string): Promise<string[]> {
  const listed = await repository
    .text('log', '-g', '--no-show-signature', '--format=%H %gs', ref, '--')
    .catch(() => '');
  return listed.split('\n').reverse();
}

/**
 * Like `pushTargetOf`, and it also finds the copy that `git push -u origin fix:other-name` made. The settings then look
 * like those of a branch that started from `other-name`, and only the reflogs tell the two apart.
 */
export async function readPushTarget(
  repository: Repository,
  settings: Settings,
  branch: string,
  bases: string[],
): Promise<PushTarget> {
  const usual = pushTargetOf(settings, branch, bases);
  const setting = (name: string) => (name === 'push.default' ? 'upstream' : settings.setting(name));
  const renamed = pushTargetOf({ remotes: settings.remotes, setting }, branch, bases);
  if (renamed.branch === usual.branch) return usual;
  const [[created = ''], [, ...laterTips], [namesake], [usualCopy]] = await Promise.all([
    reflogOf(repository, `refs/remotes/${renamed.remote}/${renamed.branch}`),
    reflogOf(repository, `refs/heads/${branch}`),
    reflogOf(repository, `refs/heads/${renamed.branch}`),
    reflogOf(repository, `refs/remotes/${usual.remote}/${usual.branch}`),
  ]);
  // The other name belongs to another local branch, or this one has since been pushed under its own.
  if (namesake || usualCopy) return usual;
  const pushed = created.match(/^(\w+) update by push$/)?.[1];
  return pushed && laterTips.some((entry) => entry.startsWith(pushed)) ? renamed : usual;
}
