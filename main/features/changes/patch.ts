import { isUtf8 } from 'node:buffer';
import { lstat, open } from 'node:fs/promises';
import path from 'node:path';
import type { FileChange, Patch } from '../../../protocol/changes';
import { MAX_PATCH_BYTES } from '../../../protocol/changes-files';
import { CodemuxError } from '../../../protocol/errors';
import { compare, DIFF } from '../../git/compare';
import type { Repository } from '../../git/repository';
import { unfilteredAmong, untouchedAmong } from '../../git/unfiltered';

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
async function hasUtf16Mark(file: string): Promise<boolean> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(2), 0, 2, 0).finally(() => handle.close());
  return ['fffe', 'feff'].includes(buffer.toString('hex'));
}

async function diffOf(repository: Repository, base: string, file: FileChange, paths: string[]): Promise<Buffer> {
  const flags = ['--patch', '--unified=3', '--submodule=short', `--diff-filter=${FILTERS[file.change]}`];
  const unfiltered = await unfilteredAmong(repository, file.change === 'deleted' ? [] : [file.path]);
  if (unfiltered.size > 0) {
    if ((await untouchedAmong(repository, unfiltered)).size === 0) return Buffer.alloc(0);
    return repository.bytes([...DIFF, '--cached', ...flags, base, '--', ...paths], { maxBytes: MAX_PATCH_BYTES });
  }
  const diff = async (...more: string[]) =>
    (await compare(repository, { base, flags: [...flags, ...more], paths, maxBytes: MAX_PATCH_BYTES })).output;
  // If the program that makes text of the file fails, the file can still be compared as it is stored.
  return repository.programs.textconv ? diff('--textconv').catch(() => diff()) : diff();
}

export async function readPatch(repository: Repository, base: string, file: FileChange): Promise<Patch> {
  const paths = file.previous ? [file.previous, file.path] : [file.path];
  const onDisk = path.join(repository.root, file.path);
  const [output, stats] = await Promise.all([
    repository.despiteFilters(() => diffOf(repository, base, file, paths)),
    lstat(onDisk).catch(() => null),
  ]);
  if (output.length === 0 && paths.some((name) => name.includes('\ufffd'))) {
    throw new CodemuxError('refused', "this file's name is not valid UTF-8; rename it, or read it with git diff");
  }
  const cut = output.length > MAX_PATCH_BYTES;
  const hunks = Buffer.from(withoutHeaders(output.toString('latin1', 0, MAX_PATCH_BYTES)), 'latin1');
  // The cut may fall inside a character.
  const wholeLines = cut ? hunks.subarray(0, hunks.lastIndexOf('\n') + 1) : hunks;
  const isBinary = hunks.length === 0 && output.includes('\nBinary files ');
  const isUtf16 = isBinary && !!stats?.isFile() && (await hasUtf16Mark(onDisk));
  return {
    hunks: hunks.toString().replace(/\n$/, ''),
    cut,
    utf8: !isUtf16 && isUtf8(wholeLines),
    bytes: stats?.isFile() ? stats.size : null,
  };
}
