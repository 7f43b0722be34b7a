// Finds the file that a program meant by a path that it printed.
import { stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expandTilde } from '../../system/home';

/** `ls --hyperlink` and others put the machine's name in the address. Another machine's file is not here. */
function pathInAddress(address: string): string[] {
  try {
    const { hostname: host, pathname } = new URL(address);
    return ['', hostname().toLowerCase()].includes(host) ? [fileURLToPath(`file://${pathname}`)] : [];
  } catch {
    return [];
  }
}

/** The path as written, then without a shell's backslashes, and without the `a/` or `b/` of a diff. */
function readingsOf(written: string): string[] {
  if (/^file:\//i.test(written)) return pathInAddress(written);
  const unescaped = process.platform === 'win32' ? written : written.replace(/\\(.)/g, '$1');
  return [...new Set([written, unescaped, written.replace(/^[ab]\/(?=[^/])/, '')])].map(expandTilde);
}

/** On Windows, merely looking at a path on another computer sends the user's credentials there. */
function isOnOtherComputer(file: string, folder: string): boolean {
  const { root } = path.parse(file);
  return root.startsWith('\\\\') && root !== path.parse(folder).root;
}

export async function findFile(paths: string[], folder: string): Promise<{ index: number; path: string } | null> {
  for (const [index, written] of paths.entries()) {
    for (const reading of readingsOf(written)) {
      const file = path.resolve(folder, reading);
      if (isOnOtherComputer(file, folder)) continue;
      if ((await stat(file).catch(() => null))?.isFile()) return { index, path: file };
    }
  }
  return null;
}
