// Where a branch is pushed, according to git's settings.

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
export function pushTargetOf({ remotes, setting }: Settings, branch: string, bases: string[]): PushTarget {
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
