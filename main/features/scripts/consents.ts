// Which commands the user has accepted, for each repository.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { listScripts, type Scripts } from '../../../protocol/project-commands';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';

const VERSION = 1;
/** A repository's branches may have different commands, so several versions stay accepted. */
const DIGESTS_KEPT = 20;

const schema = z.object({ repositories: z.record(z.string(), z.array(z.string())) });

/** Tells a repository from another that is cloned to the same path later. */
function identityOf(root: string): string {
  const stats = statSync(path.join(root, '.git'), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return '';
  const { ino, birthtimeMs, ctimeMs } = stats;
  // Where a file system has no time of birth, Node gives the time of the last change.
  return `${ino} ${birthtimeMs === ctimeMs ? 0 : birthtimeMs}`;
}

export const digestOf = (root: string, commands: Scripts): string =>
  createHash('sha256')
    .update(JSON.stringify([root, identityOf(root), listScripts(commands)]))
    .digest('hex');

export class Consents {
  private readonly store: Store<z.infer<typeof schema>>;
  private accepted: Record<string, string[]> | undefined;

  constructor(file: string, notices: Notices) {
    this.store = new Store(file, VERSION, schema, notices);
  }

  has(root: string, digest: string): boolean {
    return this.all()[root]?.includes(digest) ?? false;
  }

  add(root: string, digest: string): void {
    const digests = [...new Set([digest, ...(this.all()[root] ?? [])])].slice(0, DIGESTS_KEPT);
    this.save({ ...this.all(), [root]: digests });
  }

  forget(root: string): void {
    const { [root]: _, ...others } = this.all();
    this.save(others);
  }

  /** Throws if a newer version of Codemux wrote the file, so that the file is never overwritten. */
  private all(): Record<string, string[]> {
    this.accepted ??= this.store.load()?.repositories ?? {};
    return this.accepted;
  }

  private save(repositories: Record<string, string[]>): void {
    this.store.save({ repositories });
    this.accepted = repositories;
  }
}
