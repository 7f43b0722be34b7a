// The paths that a checkout's work has changed. Two pieces of work can conflict only where their paths meet, so most
// pairs of worktrees need no merge.
import type { Repository } from '../../git/repository';

const FOLDER_MODE = '040000';

export interface Footprint {
  /** The files that were added, changed or deleted, and the folders that were deleted. A rename has both its paths. */
  paths: Set<string>;
  /** The folders that hold those. Each conflicts with a file of its name, or with its own move. */
  folders: Set<string>;
}

export async function footprintOf(repository: Repository, from: string, to: string): Promise<Footprint> {
  const raw = await repository.text('diff-tree', '-r', '-t', '-z', '--raw', '--no-renames', from, to);
  const footprint: Footprint = { paths: new Set(), folders: new Set() };
  for (const [, newMode, name = ''] of raw.matchAll(/:\d+ (\d+) [^\0]*\0([^\0]*)\0/g))
    (newMode === FOLDER_MODE ? footprint.folders : footprint.paths).add(name);
  return footprint;
}

/** Each pair once, and in the order of `all`. The cost follows the number of paths and of such pairs. */
export function pairsThatMeet<One extends { footprint: Footprint }>(all: One[]): [One, One][] {
  const changers = new Map<string, One[]>();
  for (const one of all)
    for (const name of one.footprint.paths) changers.set(name, [...(changers.get(name) ?? []), one]);
  const met = new Map(all.map((one) => [one, new Set<One>()]));
  const places = new Map(all.map((one, index) => [one, index]));
  for (const one of all) {
    const others = [...one.footprint.paths, ...one.footprint.folders].flatMap((name) => changers.get(name) ?? []);
    for (const other of new Set(others)) {
      const [first, second] = Number(places.get(one)) < Number(places.get(other)) ? [one, other] : [other, one];
      if (one !== other) met.get(first)?.add(second);
    }
  }
  return [...met].flatMap(([first, seconds]) => [...seconds].map((second): [One, One] => [first, second]));
}
