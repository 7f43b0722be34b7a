import { isUtf8 } from 'node:buffer';
import type { FileChange, Patch } from '../../../protocol/changes';
import { MAX_PATCH_BYTES, pathsOf } from '../../../protocol/changes-files';
import { CodemuxError, codeOf } from '../../../protocol/errors';
import { compare, DIFF, TREE_DIFF } from '../../git/compare';
import type { Repository } from '../../git/repository';
import { unfilteredAmong, untouchedAmong } from '../../git/unfiltered';
import { contentOf } from './content';

/**
 * git's `--diff-filter` letter for each kind of change. A path also matches the files in a folder of the same name, and
 * the filter leaves those out.
 */
const FILTERS = { added: 'A', deleted: 'D', modified: 'M', renamed: 'R', retyped: 'T' };

/** A file that changed its type comes as two patches, each with its headers. */
const withoutHeaders = (patch: string): string =>
  patch
    .split(/(?<=^|\n)diff --git /)
    .map((section) => section.match(/(?<=\n)@@ .*/s)?.[0] ?? '')
    .join('');

/** Git takes UTF-16 for binary, because of its zero bytes. */
const hasUtf16Mark = (start: Buffer): boolean => ['fffe', 'feff'].includes(start.toString('hex', 0, 2));

/** If the program that makes text of a file fails, the file can still be read as it is stored. */
const withTextconv = (repository: Repository, read: (...flags: string[]) => Promise<Buffer>): Promise<Buffer> =>
  repository.programs.textconv ? read('--textconv').catch(() => read()) : read();

async function diffOf(repository: Repository, base: string, file: FileChange, end?: string): Promise<Buffer> {
  const paths = pathsOf(file);
  const flags = ['--patch', '--unified=3', '--submodule=short', `--diff-filter=${FILTERS[file.change]}`];
  if (end) {
    return withTextconv(repository, (...more) =>
      repository.bytes([...TREE_DIFF, ...flags, ...more, base, end, '--', ...paths], { maxBytes: MAX_PATCH_BYTES }),
    );
  }
  const unfiltered = await unfilteredAmong(repository, file.change === 'deleted' ? [] : [file.path]);
  if (unfiltered.size > 0) {
    if ((await untouchedAmong(repository, unfiltered)).size === 0) return Buffer.alloc(0);
    return repository.bytes([...DIFF, '--cached', ...flags, base, '--', ...paths], { maxBytes: MAX_PATCH_BYTES });
  }
  const diff = async (...more: string[]) =>
    (await compare(repository, { base, flags: [...flags, ...more], paths, maxBytes: MAX_PATCH_BYTES })).output;
  return withTextconv(repository, diff);
}

/** Compares `base` with the tree `end`, or without one, with the file on disk. */
export async function readPatch(repository: Repository, base: string, file: FileChange, end?: string): Promise<Patch> {
  const [output, content] = await Promise.all([
    repository.despiteFilters(() => diffOf(repository, base, file, end)),
    contentOf(repository, file.path, end),
  ]);
  if (output.length === 0 && pathsOf(file).some((name) => name.includes('\ufffd'))) {
    throw new CodemuxError('refused', "this file's name is not valid UTF-8; rename it, or read it with git diff");
  }
  const cut = output.length > MAX_PATCH_BYTES;
  const hunks = Buffer.from(withoutHeaders(output.toString('latin1', 0, MAX_PATCH_BYTES)), 'latin1');
  // The cut may fall inside a character.
  const wholeLines = cut ? hunks.subarray(0, hunks.lastIndexOf('\n') + 1) : hunks;
  const isBinary = hunks.length === 0 && output.includes('\nBinary files ');
  const isUtf16 = isBinary && !!content && hasUtf16Mark(await content.read(2));
  return {
    hunks: hunks.toString().replace(/\n$/, ''),
    cut,
    utf8: !isUtf16 && isUtf8(wholeLines),
    bytes: content?.size ?? null,
  };
}

/** The text that the old side of the file's patch was made from. */
export async function readOldText(repository: Repository, base: string, path: string): Promise<string | null> {
  const read = (form = 'blob') =>
    repository.bytes(['cat-file', form, `${base}:${path}`], { maxBytes: MAX_PATCH_BYTES });
  try {
    const text = await withTextconv(repository, read);
    return text.length > MAX_PATCH_BYTES ? null : text.toString();
  } catch (error) {
    if (codeOf(error) !== 'refused') throw error;
    return null;
  }
}
