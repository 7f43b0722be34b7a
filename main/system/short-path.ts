import { sep } from 'node:path';

/** The file's path relative to `folder` if it is inside it, and otherwise unchanged. */
export const shortPath = (file: string, folder: string | undefined): string =>
  folder && file.startsWith(folder + sep) ? file.slice(folder.length + 1) : file;
