import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { backupsMade } from './backup';

/** A folder that goes when the test ends. */
export function tempFolder() {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'cmx-')));
  onTestFinished(() => backupsMade().then(() => rmSync(folder, { recursive: true, force: true })));
  return folder;
}
