// The pictures that were sent to agents. They are files, because an agent in a terminal takes a picture by its path.
import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../../system/files';
import { ensurePrivateFolder } from '../../system/home';
import { newId } from '../../system/ids';
import { saveFailure } from '../../system/store';

const MAX_PICTURES = 50;

/** Deletes the folder's oldest pictures past the limit. Returns the new file's path. */
export function savePicture(folder: string, base64: string): string {
  const file = path.join(folder, `${Date.now()}-${newId()}.png`);
  try {
    ensurePrivateFolder(folder);
    for (const name of readdirSync(folder)
      .sort()
      .slice(0, 1 - MAX_PICTURES))
      rmSync(path.join(folder, name));
    writeAtomically(file, Buffer.from(base64, 'base64'), 0o600, { durable: false });
  } catch (error) {
    throw saveFailure(file, error);
  }
  return file;
}
