// One JSON file of the bus, which any process may replace. The parsed content is cached until the file changes.
import { statSync } from 'node:fs';
import * as z from 'zod';
import { CodemuxError } from '../../../protocol/errors';
import { BUS_VERSION } from '../../../protocol/status';
import { readIfPresent, setAside, writeAtomically } from '../../system/files';

const versionSchema = z.object({ version: z.number() });

/** Undefined for a file that is not there, and null for one that is not JSON. */
function parse(file: string): unknown {
  const content = readIfPresent(file);
  try {
    return content === null ? undefined : JSON.parse(content);
  } catch {
    return null;
  }
}

/**
 * A string that identifies the file's current version. Every write replaces the file, so the same inode, time and size
 * mean the same content.
 */
function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`;
}

interface Cached<Content> {
  stamp: string;
  /** Null if the file is missing or invalid. */
  content: Content | null;
  fault?: 'newer' | 'damaged';
}

export class VersionedFile<Content extends object> {
  private cached: Cached<Content> | undefined;

  constructor(
    private readonly file: string,
    private readonly schema: z.ZodType<Content>,
  ) {}

  /** Reads the file without setting a damaged one aside. Throws for a file from a newer version. */
  peek(): Content | null {
    const { content, fault } = this.load();
    if (fault === 'newer')
      throw new CodemuxError('storage', `${this.file} is from a newer Codemux; upgrade, or remove that file`);
    return content;
  }

  /** Never throws, so that a bad file loses only its own entries. A damaged file is set aside. */
  read(): Content | null {
    try {
      const { content, fault } = this.load();
      if (fault === 'damaged') setAside(this.file);
      return content;
    } catch {
      return null;
    }
  }

  /** The caller must hold the bus's lock. */
  write(content: Content, { durable = false } = {}): void {
    this.peek();
    writeAtomically(this.file, `${JSON.stringify({ version: BUS_VERSION, ...content })}\n`, 0o600, { durable });
    this.cached = { stamp: stampOf(this.file), content };
  }

  private load(): Cached<Content> {
    const stamp = stampOf(this.file);
    if (this.cached?.stamp !== stamp) this.cached = { stamp, ...this.parseAndCheck() };
    return this.cached;
  }

  private parseAndCheck(): Omit<Cached<Content>, 'stamp'> {
    const found = parse(this.file);
    if (found === undefined) return { content: null };
    if ((versionSchema.safeParse(found).data?.version ?? 0) > BUS_VERSION) return { content: null, fault: 'newer' };
    const { data } = this.schema.safeParse(found);
    return data ? { content: data } : { content: null, fault: 'damaged' };
  }
}
