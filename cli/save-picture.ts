// Saves a screenshot. A user may allow an agent all of `codemux browser`, so this must not be a way to destroy a file.
import { closeSync, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import { CodemuxError, messageOf } from '../protocol/errors';

/** How a PNG and a JPEG begin, in hexadecimal. */
const PICTURE_START = /^(89504e47|ffd8ff)/;

function holdsOtherData(file: string): boolean {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile() || found.size === 0) return false;
  const start = Buffer.alloc(4);
  const descriptor = openSync(file, 'r');
  readSync(descriptor, start);
  closeSync(descriptor);
  return !PICTURE_START.test(start.toString('hex'));
}

export function savePicture(file: string, base64: string): void {
  try {
    if (holdsOtherData(file)) throw new Error(`${file} exists and is not a picture; choose another name`);
    // The page may be one that the user has logged in to, and the folder may be /tmp.
    writeFileSync(file, base64, { encoding: 'base64', mode: 0o600 });
  } catch (error) {
    throw new CodemuxError('storage', `cannot save the picture: ${messageOf(error)}`);
  }
}
