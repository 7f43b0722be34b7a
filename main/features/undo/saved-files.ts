// Copies of the files that undos replaced and wrote. They are plain files, named by their hash, and need no git.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { CodemuxError } from '../../../protocol/errors';
import { shownPath } from '../../../protocol/undo-wording';
import type { Change, FileVersion } from './disk';

export const savedVersionSchema = z.object({ path: z.string(), mode: z.int(), hash: z.hex() });
export type SavedVersion = z.infer<typeof savedVersionSchema>;

export const hashOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

async function mapVersions<Given, Mapped>(
  changes: Change<Given>[],
  map: (version: Given) => Promise<Mapped>,
): Promise<Change<Mapped>[]> {
  const mapped: Change<Mapped>[] = [];
  for (const { from, to } of changes) mapped.push({ from: from && (await map(from)), to: to && (await map(to)) });
  return mapped;
}

export class SavedFiles {
  constructor(private readonly folder: string) {}

  /** Resolves once the copies would survive a power cut. */
  async save(changes: Change[]): Promise<Change<SavedVersion>[]> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    return mapVersions(changes, async ({ bytes, ...version }) => {
      const hash = hashOf(bytes);
      const copy = path.join(this.folder, hash);
      if (!existsSync(copy)) {
        await writeFile(`${copy}.tmp`, bytes, { mode: 0o600, flush: true });
        await rename(`${copy}.tmp`, copy);
      }
      return { ...version, hash };
    });
  }

  load(changes: Change<SavedVersion>[]): Promise<Change[]> {
    return mapVersions(changes, async ({ hash, ...version }): Promise<FileVersion> => {
      const copy = path.join(this.folder, hash);
      const bytes = await readFile(copy).catch(() => null);
      if (bytes && hashOf(bytes) === hash) return { ...version, bytes };
      throw new CodemuxError('storage', `the saved copy of ${shownPath(version.path)} is damaged or gone (${copy})`);
    });
  }

  readSync({ hash }: SavedVersion): Buffer {
    return readFileSync(path.join(this.folder, hash));
  }

  keepOnly(versions: SavedVersion[]): void {
    const kept = new Set(versions.map(({ hash }) => hash));
    const all = existsSync(this.folder) ? readdirSync(this.folder) : [];
    for (const name of all) if (!kept.has(name)) rmSync(path.join(this.folder, name), { force: true });
  }
}
