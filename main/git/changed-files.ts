// Lists the files that differ from a commit, with their counts of lines.
import type { ChangedFile, Changes } from '../../protocol/changes';
import { MAX_CHANGED_FILES, plainFile } from '../../protocol/changes-files';
import { compare } from './compare';
import type { Repository } from './repository';

const CHANGES: Record<string, ChangedFile['change']> = { A: 'added', D: 'deleted', R: 'renamed', T: 'retyped' };
const KINDS: Record<string, ChangedFile['kind']> = { 120000: 'symlink', 160000: 'submodule' };
const ABSENT = '000000';
const EXECUTABLE = '100755';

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

export async function filesSince(
  repository: Repository,
  base: string,
  maxNewFiles?: number,
): Promise<Pick<Changes, 'base' | 'files' | 'omitted'>> {
  const [{ output, nested, skipped }, unmerged] = await Promise.all([
    compare(repository, { base, flags: ['--raw', '--numstat', '-z'], maxNewFiles }),
    repository.text('ls-files', '--unmerged', '-z'),
  ]);
  const byPath = new Map(parse(output.toString()).map((file) => [file.path, file]));
  for (const path of nested) byPath.set(path, { ...plainFile(path), change: 'added', kind: 'submodule' });
  // A conflict is listed also when the file on disk is just as it was.
  for (const [path] of unmerged.matchAll(/(?<=(?:^|\0)[^\t\0]*\t)[^\0]+/g)) {
    byPath.set(path, { ...(byPath.get(path) ?? plainFile(path)), conflicted: true });
  }
  const files = [...byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  const omitted = skipped + Math.max(0, files.length - MAX_CHANGED_FILES);
  return { base, files: files.slice(0, MAX_CHANGED_FILES), omitted };
}
