import {
  closeSync,
  fchmodSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { codeOf } from '../../protocol/errors';

/**
 * Replaces a file so that a reader, or a crash, sees either all of the old content or all of the new.
 * `durable: false` skips the flush to disk, for a file that can be rebuilt after a power cut.
 */
export function writeAtomically(
  file: string,
  content: string | Uint8Array,
  mode = 0o600,
  { durable = true } = {},
): void {
  const tempFile = `${file}.${process.pid}.tmp`;
  try {
    const descriptor = openSync(tempFile, 'w', mode);
    try {
      fchmodSync(descriptor, mode);
      writeFileSync(descriptor, content);
      if (durable) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(tempFile, file);
  } catch (error) {
    rmSync(tempFile, { force: true });
    throw error;
  }
}

export function readIfPresent(file: string): string | null {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

/** Renames a damaged file, and returns its new path. */
export function setAside(file: string): string {
  const aside = `${file}.damaged-${Date.now()}`;
  renameSync(file, aside);
  return aside;
}

export function isFolder(file: string): boolean {
  try {
    return statSync(file).isDirectory();
  } catch {
    return false;
  }
}

export function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
