import { isUtf8 } from 'node:buffer';
import { lstat } from 'node:fs/promises';
import path from 'node:path';
import type { FileChange, Patch } from '../../../protocol/changes';
import { MAX_PATCH_BYTES } from '../../../protocol/changes-files';
import { CodemuxError } from '../../../protocol/errors';
import { compare } from '../../git/compare';
import type { Repository } from '../../git/repository';

/**
 * git's `--diff-filter` letter for each kind of change. A path also matches the files in a folder of the same name, and
 * the filter leaves those out.
 */
const FILTERS = { added: 'A', deleted: 'D', modified: 'M', renamed: 'R', retyped: 'T' };

/** Decodes a line as UTF-8. An invalid line stays Latin-1, in which different bytes at least look different. */
function decode(line: string): string {
  const bytes = Buffer.from(line, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : line;
}

/** A file that changed its type comes as two patches, each with its headers. */
const withoutHeaders = (patch: string): string =>
  patch
    .split(/(?<=^|\n)diff --git /)
    .map((section) => section.match(/(?<=\n)@@ .*/s)?.[0] ?? '')
    .join('');

export async function readPatch(repository: Repository, base: string, file: FileChange): Promise<Patch> {
  const paths = file.previous ? [file.previous, file.path] : [file.path];
  const flags = ['--patch', '--unified=3', '--submodule=short', `--diff-filter=${FILTERS[file.change]}`];
  const [{ output }, stats] = await Promise.all([
    compare(repository, { base, flags, paths, maxBytes: MAX_PATCH_BYTES }),
    lstat(path.join(repository.root, file.path)).catch(() => null),
  ]);
  if (output.length === 0 && paths.some((name) => name.includes('\ufffd'))) {
    throw new CodemuxError('refused', "this file's name is not valid UTF-8; rename it, or read it with git diff");
  }
  const hunks = withoutHeaders(output.toString('latin1', 0, MAX_PATCH_BYTES));
  return {
    hunks: hunks.replace(/\n$/, '').split('\n').map(decode).join('\n'),
    cut: output.length > MAX_PATCH_BYTES,
    bytes: stats?.isFile() ? stats.size : null,
  };
}
