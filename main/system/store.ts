// A JSON file that Codemux alone writes: versioned, replaced atomically, and kept twice so that damage loses nothing.
import { renameSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { CodemuxError, codeOf, messageOf } from '../../protocol/errors';
import { readIfPresent, writeAtomically } from './files';

const versioned = z.object({ version: z.int() });

export const backupOf = (file: string): string => `${file}.bak`;

export function setAside(file: string): string {
  const aside = `${file}.damaged-${Date.now()}`;
  renameSync(file, aside);
  return aside;
}

export function refuseNewer(file: string, content: unknown, version: number): void {
  const found = versioned.safeParse(content).data?.version ?? version;
  if (found <= version) return;
  throw new CodemuxError(
    'storage',
    `${file} was written by a newer Codemux (format ${found}, and this one reads ${version}); update Codemux, or move the file away`,
  );
}

export function saveFailure(file: string, error: unknown): CodemuxError {
  const cause = codeOf(error) === 'ENOSPC' ? 'the disk is full; free some space' : messageOf(error);
  return new CodemuxError('storage', `Could not save ${file}: ${cause}`);
}

export class Store<Content extends object> {
  private written: string | null = null;

  constructor(
    readonly file: string,
    private readonly version: number,
    private readonly schema: z.ZodType<Content>,
  ) {}

  /** Null when nothing is stored. Throws for a file from a newer version, which is left as it is. */
  load(onDamage: (message: string) => void): Content | null {
    const asides: string[] = [];
    const content = this.read(this.file, asides) ?? this.read(backupOf(this.file), asides);
    if (asides.length > 0) {
      const outcome = content ? 'Its last good copy is in use' : 'There was no good copy to use';
      onDamage(`${this.file} was damaged, and has been set aside as ${asides[0]}. ${outcome}.`);
    }
    return content;
  }

  save(content: Content): void {
    const text = `${JSON.stringify({ version: this.version, ...content }, null, 2)}\n`;
    if (text === this.written) return;
    try {
      // The copy goes first: were it to fail after the file itself, a refused change would come back at the next start.
      writeAtomically(backupOf(this.file), text);
      writeAtomically(this.file, text);
    } catch (error) {
      throw saveFailure(this.file, error);
    }
    this.written = text;
  }

  remove(): void {
    for (const file of [backupOf(this.file), this.file]) rmSync(file, { force: true });
  }

  private read(file: string, asides: string[]): Content | null {
    const text = readIfPresent(file);
    if (text === null) return null;
    try {
      const content: unknown = JSON.parse(text.replace(/^\ufeff/, ''));
      refuseNewer(file, content, this.version);
      return this.schema.parse(content);
    } catch (error) {
      if (error instanceof CodemuxError) throw error;
      asides.push(setAside(file));
      return null;
    }
  }
}
