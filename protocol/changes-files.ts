// Limits and helpers for diffs. They are kept out of changes.ts, so that the window can use them without loading zod.
import type { ChangedFile, FileChange } from './changes';
import type { SkippedPath } from './turns';

const MIB = 1024 * 1024;

/** The most changed files that are listed. Any further files are only counted. */
export const MAX_CHANGED_FILES = 10_000;
/** A larger file is listed, and not read. */
export const MAX_COMPARED_BYTES = 16 * MIB;
/** One file's diff is cut here, visibly. */
export const MAX_PATCH_BYTES = 2 * MIB;

/** A larger image is not shown. */
export const MAX_SHOWN_IMAGE_BYTES = 8 * MIB;

const IMAGE_TYPES = new Map(
  Object.entries({
    avif: 'image/avif',
    bmp: 'image/bmp',
    gif: 'image/gif',
    ico: 'image/x-icon',
    jpeg: 'image/jpeg',
    jpg: 'image/jpeg',
    png: 'image/png',
    svg: 'image/svg+xml',
    webp: 'image/webp',
  }),
);

/** The media type of a file whose name is that of an image. */
export const imageTypeOf = (path: string): string | undefined =>
  IMAGE_TYPES.get(path.match(/\.(\w+)$/)?.[1]?.toLowerCase() ?? '');

/** A file of which nothing is known but its path. */
export const plainFile = (path: string): ChangedFile => ({
  path,
  previous: null,
  change: 'modified',
  kind: 'text',
  added: 0,
  removed: 0,
  executable: null,
  conflicted: false,
});

/** Nearly every project has ignored files, and a submodule is in every snapshot, so those deserve no warning. */
export const isNotable = ({ reason }: SkippedPath): boolean => reason !== 'ignored' && reason !== 'repository';

export const pathsOf = ({ path, previous }: FileChange): string[] => (previous ? [previous, path] : [path]);

export const countsOf = (files: ChangedFile[]) => ({
  added: files.reduce((sum, { added }) => sum + added, 0),
  removed: files.reduce((sum, { removed }) => sum + removed, 0),
  uncompared: files.filter(({ kind }) => kind === 'unfiltered').length,
});
