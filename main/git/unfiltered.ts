// When a file's filter is turned off, git compares the unfiltered file on disk, so its diff of that
// file is meaningless.
import { lstat } from 'node:fs/promises';
import path from 'node:path';
import type { Repository } from './repository';

/** Those of the paths whose filter is turned off. */
export async function unfilteredAmong(repository: Repository, paths: string[]): Promise<Set<string>> {
  const { off } = repository.programs.filters;
  if (off.length === 0 || paths.length === 0) return new Set();
  const input = Buffer.from(paths.map((name) => `${name}\0`).join(''));
  const output = await repository.bytes(['check-attr', '--stdin', '-z', 'filter'], { input });
  const rows = [...output.toString().matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)];
  return new Set(rows.flatMap(([, name = '', filter = '']) => (off.includes(filter) ? name : [])));
}

const INDEX_ENTRY = /([^\0]*)\0 {2}ctime: (\d+):(\d+)\n.*\n.*\n.*\n {2}size: (\d+).*\n/g;

/**
 * Those of the paths that have not been written since git put them in its index. Git itself compares whole seconds, so
 * it reads every file that is as new as the index, as all are in a new checkout. This compares nanoseconds.
 */
export async function untouchedAmong(repository: Repository, paths: Set<string>): Promise<Set<string>> {
  const entries = [...(await repository.text('ls-files', '--debug', '-z')).concat('\n').matchAll(INDEX_ENTRY)];
  const untouched = new Set<string>();
  for (const [, name = '', seconds = '', nanoseconds = '', size = ''] of entries) {
    if (!paths.has(name)) continue;
    const stats = await lstat(path.join(repository.root, name), { bigint: true }).catch(() => null);
    const recorded = BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds);
    if (stats?.ctimeNs === recorded && stats.size === BigInt(size)) untouched.add(name);
  }
  return untouched;
}
