// Turns what the user asked to undo into the changes that take it back.
import { CodemuxError } from '../../../protocol/errors';
import type { HunkRange, LeftFile, UndoTarget } from '../../../protocol/undo';
import { shownPath } from '../../../protocol/undo-wording';
import type { Repository } from '../../git/repository';
import type { SnapshotPair } from '../../git/snapshots';
import { type Change, pathsIn } from './disk';
import { changesBetween, hasHunk, obstacleTo, withContents } from './tree-changes';

interface Reversal {
  changes: Change[];
  left: LeftFile[];
}

/** Latin-1 keeps every byte as it is. */
const linesOf = (bytes: Buffer): string[] => bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The new file, with the hunk's lines as they are in the old file. */
function withoutHunk(oldFile: Buffer, newFile: Buffer, hunk: HunkRange): Buffer {
  // A hunk has context, so a range is empty, and starts at 0, only in an empty file.
  const [oldAt, newAt] = [Math.max(0, hunk.old_start - 1), Math.max(0, hunk.new_start - 1)];
  const lines = linesOf(newFile);
  const restored = linesOf(oldFile).slice(oldAt, oldAt + hunk.old_lines);
  return Buffer.from(
    [...lines.slice(0, newAt), ...restored, ...lines.slice(newAt + hunk.new_lines)].join(''),
    'latin1',
  );
}

export async function reversalOf(
  repository: Repository,
  { start, end }: SnapshotPair,
  { path, hunk }: UndoTarget,
): Promise<Reversal> {
  const all = await changesBetween(repository, start.exact, end.exact);
  const chosen = path === undefined ? all : all.filter((change) => pathsIn([change]).includes(path));
  const writable = chosen.filter((change) => !obstacleTo(change));
  const left = chosen.flatMap((change) => obstacleTo(change) ?? []);
  const changes = (await withContents(repository, writable)).map(({ from, to }) => ({ from: to, to: from }));

  const [{ from: oldEntry = null, to: newEntry = null } = {}] = writable;
  const [{ from: newFile = null, to: oldFile = null } = {}] = changes;
  // The one hunk of an added or deleted file is the whole file.
  if (!hunk || !oldEntry || !newEntry || !oldFile || !newFile) return { changes, left };
  if (!(await hasHunk(repository, oldEntry, newEntry, hunk))) {
    const cause = `the diff of ${shownPath(newFile.path)} on disk has no such hunk, as happens when git converts a file`;
    throw new CodemuxError('not_found', `${cause}; undo the whole file`);
  }
  return {
    changes: [{ from: newFile, to: { ...newFile, bytes: withoutHunk(oldFile.bytes, newFile.bytes, hunk) } }],
    left,
  };
}
