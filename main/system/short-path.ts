import { sep } from 'node:path';

/** Relative, if it is within the folder. */
export const shortPath = (file: string, folder: string | undefined): string =>
  folder && file.startsWith(folder + sep) ? file.slice(folder.length + 1) : file;
