// A real repository with one commit, and snapshots of it.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createRepositories, write } from '../repositories.fixture';
import { Snapshots } from '.';
import { LIMITS } from './limits';

export function createCheckout(limits = {}) {
  const repositories = createRepositories();
  const root = repositories.repository('my: project');
  const home = path.join(repositories.root, 'codemux');
  const start = () =>
    new Snapshots(path.join(home, 'snapshots'), repositories.git, undefined, { ...LIMITS, ...limits });
  const checkout = {
    ...repositories,
    root,
    home,
    start,
    snapshots: start(),
    /** Runs git in the user's repository. */
    user: (...args) => repositories.run(root, ...args),
    put: (name, content) => write(root, name, content),
    commitAll() {
      checkout.user('add', '--all');
      checkout.user('commit', '-m', 'All');
    },
    take: (folder = root) => checkout.snapshots.take(folder),
    async read(...args) {
      return (await (await checkout.snapshots.repository(root)).bytes(args)).toString('latin1');
    },
    blob: (tree, name) => checkout.read('cat-file', 'blob', `${tree}:${name}`),
    names: async (tree) =>
      (await checkout.read('ls-tree', '-r', '-z', '--name-only', tree)).split('\0').filter(Boolean),
    /** Each change as its letter and its path. */
    async changes({ start, end }, kind = 'tree') {
      const listing = await checkout.read('diff-tree', '-r', '-z', '--name-status', start[kind], end[kind]);
      return [...listing.matchAll(/(\w)\0([^\0]*)\0/g)].map(([, letter, name]) => `${letter} ${name}`);
    },
    /** What `edit` changes. */
    async around(edit) {
      const before = await checkout.take();
      await edit();
      return checkout.snapshots.pair(before, await checkout.take());
    },
  };
  return checkout;
}

/** A time after every earlier write and before every later one. The kernel dates files by a clock that lags a little. */
export async function moment() {
  await sleep(2);
  const now = Date.now();
  await sleep(12);
  return now;
}
