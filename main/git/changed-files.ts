// Lists the files that differ from a commit, with their counts of lines.
import type { ChangedFile, Changes } from '../../protocol/changes';
import { MAX_CHANGED_FILES, plainFile } from '../../protocol/changes-files';
import { compare, DIFF, TREE_DIFF } from './compare';
import type { Repository } from './repository';
import { unfilteredAmong, untouchedAmong } from './unfiltered';

const CHANGES: Record<string, ChangedFile['change']> = { A: 'added', D: 'deleted', R: 'renamed', T: 'retyped' };
const KINDS: Record<string, ChangedFile['kind']> = { 120000: 'symlink', 160000: 'submodule' };
const ABSENT = '000000';
const EXECUTABLE = '100755';
const LISTING = ['--raw', '--numstat', '-z'];

/** Parses `--raw --numstat -z`: each file's modes come first, then line counts for the files that really differ. */
function parse(output: string): ChangedFile[] {
  const fields = output.split('\0').reverse();
  const next = () => fields.pop() ?? '';
  const described = new Map<string, ChangedFile>();
  const files: ChangedFile[] = [];
  for (let field = next(); field; field = next()) {
    if (field.startsWith(':')) {
      const [before, after = '', , , status = ''] = field.slice(1).split(' ');
      const change = CHANGES[status.charAt(0)] ?? 'modified';
      const previous = change === 'renamed' ? next() : null;
      const file = {
        ...plainFile(next()),
        previous,
        change,
        kind: KINDS[after === ABSENT ? `${before}` : after] ?? 'text',
      };
      const flipped = before !== after && [before, after].every((mode) => mode?.startsWith('100'));
      described.set(file.path, { ...file, executable: flipped ? after === EXECUTABLE : null });
    } else {
      const [, added, removed, name] = field.match(/^(\S+)\t(\S+)\t(.*)$/s) ?? [];
      // A rename gives its two names as fields of their own.
      const file = described.get(name || (next() && next()));
      if (!file) continue;
      files.push(
        added === '-' ? { ...file, kind: 'opaque' } : { ...file, added: Number(added), removed: Number(removed) },
      );
    }
  }
  return files;
}

/**
 * Corrects the files whose filter could not run. The index has the filtered content of one that nobody has touched. Any
 * other is listed without counts.
 */
async function correctUnfiltered(repository: Repository, base: string, files: ChangedFile[]): Promise<ChangedFile[]> {
  const onDisk = files.filter(({ change, kind }) => change !== 'deleted' && (kind === 'text' || kind === 'opaque'));
  const unfiltered = await unfilteredAmong(
    repository,
    onDisk.map(({ path }) => path),
  );
  if (unfiltered.size === 0) return files;
  const [untouched, staged] = await Promise.all([
    untouchedAmong(repository, unfiltered),
    repository.text(...DIFF, '--cached', ...LISTING, base, '--').then(parse),
  ]);
  const fromIndex = staged.filter(({ path }) => untouched.has(path));
  // The old name of a rename is listed as deleted if git could not match it with the unfiltered file.
  const renamed = new Set(fromIndex.map(({ previous }) => previous));
  return files
    .filter(({ path, change }) => !untouched.has(path) && !(change === 'deleted' && renamed.has(path)))
    .map(
      (file): ChangedFile => (unfiltered.has(file.path) ? { ...file, kind: 'unfiltered', added: 0, removed: 0 } : file),
    )
    .concat(fromIndex);
}

/** The files that differ between two trees or commits, by path. */
export async function filesBetween(repository: Repository, base: string, end: string): Promise<ChangedFile[]> {
  return parse(await repository.text(...TREE_DIFF, ...LISTING, base, end, '--')).sort((a, b) =>
    a.path < b.path ? -1 : 1,
  );
}

export async function filesSince(
  repository: Repository,
  base: string,
  maxNewFiles?: number,
): Promise<Pick<Changes, 'base' | 'files' | 'omitted'>> {
  const [{ output, nested, skipped }, unmerged] = await Promise.all([
    repository.despiteFilters(() => compare(repository, { base, flags: LISTING, maxNewFiles })),
    repository.text('ls-files', '--unmerged', '-z'),
  ]);
  const listed = await correctUnfiltered(repository, base, parse(output.toString()));
  const byPath = new Map(listed.map((file) => [file.path, file]));
  for (const path of nested) byPath.set(path, { ...plainFile(path), change: 'added', kind: 'submodule' });
  // A conflict is listed also when the file on disk is just as it was.
  for (const [path] of unmerged.matchAll(/(?<=(?:^|\0)[^\t\0]*\t)[^\0]+/g)) {
    byPath.set(path, { ...(byPath.get(path) ?? plainFile(path)), conflicted: true });
  }
  const files = [...byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  const omitted = skipped + Math.max(0, files.length - MAX_CHANGED_FILES);
  return { base, files: files.slice(0, MAX_CHANGED_FILES), omitted };
}
