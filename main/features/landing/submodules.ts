// Git leaves a submodule's files behind when a merge changes its commit. The old commit would then read as an
// uncommitted change, and the next commit would revert what the merge brought.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { RunCommand } from './command';
import { listed } from './wording';

/** Checks out the submodules among `changed` at the commits that the index names. Returns a note if that fails. */
export async function updateSubmodules(run: RunCommand, checkout: string, changed: string[]): Promise<string[]> {
  const submodules = changed.filter((file) => existsSync(path.join(checkout, file, '.git')));
  if (submodules.length === 0) return [];
  const update = ['--literal-pathspecs', 'submodule', 'update', '--checkout', '--recursive', '--', ...submodules];
  if ((await run(checkout, update)).succeeded) return [];
  return [`Could not update the submodule ${listed(submodules)}; run git submodule update in ${checkout}.`];
}
