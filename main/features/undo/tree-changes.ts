// Reads from git what differs between two snapshots.
import { isUtf8 } from 'node:buffer';
import { CodemuxError } from '../../../protocol/errors';
import type { HunkRange, LeftFile } from '../../../protocol/undo';
import type { Repository } from '../../git/repository';
import { type Change, type FileVersion, LINK, MAX_UNDO_BYTES, versionsIn } from './disk';

/** Any two empty files would pass for a rename. */
const DIFF_TREES = ['diff-tree', '-r', '-z', '--find-renames', '--no-rename-empty', '-l1000'];
const RAW_LINE = /:(\d+) (\d+) (\w+) (\w+) (?:R\d*\0([^\0]*)|[A-Z]\d*)\0([^\0]*)\0/g;
const NO_FILE = '000000';
const SUBMODULE = '160000';

interface TreeEntry {
  path: string;
  gitMode: string;
  blob: string;
  isNameValid: boolean;
}

export async function changesBetween(repository: Repository, from: string, to: string): Promise<Change<TreeEntry>[]> {
  // Latin-1 keeps every byte of a name as it is.
  const raw = (await repository.bytes([...DIFF_TREES, from, to])).toString('latin1');
  const entry = (gitMode = '', blob = '', name = ''): TreeEntry | null => {
    const bytes = Buffer.from(name, 'latin1');
    const path = bytes.toString();
    return gitMode === NO_FILE ? null : { path, gitMode, blob, isNameValid: isUtf8(bytes) };
  };
  return [...raw.matchAll(RAW_LINE)].map(([, fromMode, toMode, fromBlob, toBlob, earlierName, name]) => ({
    from: entry(fromMode, fromBlob, earlierName ?? name),
    to: entry(toMode, toBlob, name),
  }));
}

/** The new name of each file that was renamed, by its old name. */
export async function renamesBetween(repository: Repository, from: string, to: string): Promise<Map<string, string>> {
  const changes = await changesBetween(repository, from, to);
  return new Map(
    changes.flatMap(({ from, to }) => (from && to?.isNameValid && from.path !== to.path ? [[from.path, to.path]] : [])),
  );
}

/** Why the change cannot be made by writing files, if it cannot. */
export function obstacleTo(change: Change<TreeEntry>): LeftFile | null {
  for (const { path, gitMode, isNameValid } of versionsIn([change])) {
    if (gitMode === SUBMODULE) return { path, reason: 'repository' };
    if (!isNameValid) return { path, reason: 'name' };
  }
  return null;
}

/** The mode that a checkout would give the file. */
const modeOf = ({ gitMode }: TreeEntry): number =>
  gitMode === '120000' ? LINK : (gitMode === '100755' ? 0o777 : 0o666) & ~process.umask();

export async function withContents(repository: Repository, changes: Change<TreeEntry>[]): Promise<Change[]> {
  const input = Buffer.from(
    versionsIn(changes)
      .map(({ blob }) => `${blob}\n`)
      .join(''),
  );
  const output = await repository.bytes(['cat-file', '--batch=%(objectsize)'], { input, maxBytes: MAX_UNDO_BYTES });
  if (output.length > MAX_UNDO_BYTES) {
    throw new CodemuxError('limit', 'these files have over 512 MiB together; undo them one at a time');
  }
  let position = 0;
  function next(entry: TreeEntry): FileVersion {
    const start = output.indexOf('\n', position) + 1;
    const size = Number(output.toString('latin1', position, start));
    if (Number.isNaN(size)) throw new CodemuxError('not_found', 'the snapshot has expired, so this cannot be undone');
    position = start + size + 1;
    return { path: entry.path, mode: modeOf(entry), bytes: output.subarray(start, start + size) };
  }
  return changes.map(({ from, to }) => ({ from: from && next(from), to: to && next(to) }));
}

/** Whether git's diff of the two files has this hunk. */
export async function hasHunk(
  repository: Repository,
  from: TreeEntry,
  to: TreeEntry,
  hunk: HunkRange,
): Promise<boolean> {
  const flags = ['--no-ext-diff', '--no-textconv', '--no-color', '--unified=3', '--inter-hunk-context=0'];
  const patch = await repository.text('diff', ...flags, '--diff-algorithm=myers', from.blob, to.blob);
  const range = (start: number, lines: number) => (lines === 1 ? start : `${start},${lines}`);
  return patch.includes(`\n@@ -${range(hunk.old_start, hunk.old_lines)} +${range(hunk.new_start, hunk.new_lines)} @@`);
}
