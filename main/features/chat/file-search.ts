// Finds the files and folders that a prompt can mention with `@`.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { prepare, go as search } from 'fuzzysort';
import type { Git } from '../../git/git';

const MAX_MATCHES = 30;
/** A search runs on every key, in the app's main process, and ranking is its slow part. */
const MAX_RANKED = 2000;
/** Outside a repository nothing says what to ignore, and the folder may be a whole home. */
const MAX_WALKED = 20_000;
/** A listing serves the keys of one mention. It is then dropped, so that the next mention finds new files. */
const LISTING_KEPT_MS = 3000;

const depthOf = (name: string) => name.replace(/\/$/, '').split('/').length;

const withoutCaseOrAccents = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

async function listedByGit(git: Git, folder: string): Promise<string[]> {
  if (!(await git.repositoryOf(folder))) return [];
  const files = await Promise.all([
    git.list(folder, ['ls-files', '-z', '--cached', '--recurse-submodules']),
    git.list(folder, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const names = new Set(files.flat());
  // A set's iterator visits what is added meanwhile, so this adds the folders of every level.
  for (const name of names) names.add(name.replace(/[^/]+\/?$/, ''));
  names.delete('');
  return [...names];
}

/** Lists a folder level by level, without entering hidden folders, `node_modules` or links. */
async function walked(root: string): Promise<string[]> {
  const names: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (names.length >= MAX_WALKED) break;
    for (const entry of await readdir(path.join(root, folder), { withFileTypes: true }).catch(() => [])) {
      const name = `${folder}${entry.name}${entry.isDirectory() ? '/' : ''}`;
      names.push(name);
      if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) folders.push(name);
    }
  }
  return names;
}

/** Shallow paths come first, which is the order that an empty query shows. */
async function list(git: Git, folder: string) {
  const known = await listedByGit(git, folder);
  const levels: string[][] = [];
  for (const name of known.length > 0 ? known : await walked(folder)) {
    const depth = depthOf(name);
    levels[depth] ??= [];
    levels[depth].push(name);
  }
  return levels.flatMap((level) => level.sort()).map((name) => ({ name, key: withoutCaseOrAccents(name) }));
}

function hasInOrder(key: string, letters: string[]): boolean {
  let next = 0;
  return letters.every((letter) => {
    next = key.indexOf(letter, next) + 1;
    return next > 0;
  });
}

/** The paths that are worth ranking: first those that contain the query, then those that have its letters in order. */
function candidatesFor(query: string, paths: Awaited<ReturnType<typeof list>>): string[] {
  const wanted = withoutCaseOrAccents(query);
  const letters = [...wanted];
  const whole = paths.filter(({ key }) => key.includes(wanted));
  const scattered =
    whole.length < MAX_RANKED ? paths.filter(({ key }) => !key.includes(wanted) && hasInOrder(key, letters)) : [];
  return [...whole, ...scattered].slice(0, MAX_RANKED).map(({ name }) => name);
}

const listings = new Map<string, { paths: ReturnType<typeof list>; expiry: NodeJS.Timeout }>();

/** Paths relative to `folder`, with forward slashes, the best match first. A folder's path ends with a slash. */
export async function findFiles(git: Git, folder: string, query: string): Promise<string[]> {
  const earlier = listings.get(folder);
  clearTimeout(earlier?.expiry);
  const paths = earlier?.paths ?? list(git, folder);
  listings.set(folder, { paths, expiry: setTimeout(() => listings.delete(folder), LISTING_KEPT_MS).unref() });
  const candidates = candidatesFor(query, await paths);
  const limit = 2 * MAX_MATCHES;
  const found = query
    ? search(query, candidates.map(prepare), { limit, threshold: 0 }).map(({ target }) => target)
    : candidates.slice(0, limit);
  // Git lists a deleted file until its deletion is staged.
  return found.filter((name) => existsSync(path.join(folder, name))).slice(0, MAX_MATCHES);
}
