// Identifies the state of a workspace's files, so that a verdict can be tied to it.
import { createHash } from 'node:crypto';
import { lstat } from 'node:fs/promises';
import path from 'node:path';
import type { Snapshot, Snapshots } from '../../git/snapshots';
import type { FolderWatch } from '../../workspaces/folder-watch';

export interface Files {
  /** Equal for equal files, whatever was committed meanwhile. */
  id: string;
  snapshot: Snapshot;
}

/** Null outside a repository. */
export async function filesIn(snapshots: Snapshots, folder: string): Promise<Files | null> {
  const snapshot = await snapshots.take(folder);
  if (!snapshot) return null;
  // A snapshot lacks the content of these files, so their size and time stand for it.
  const unread = snapshot.skipped.filter(({ reason }) => reason === 'huge' || reason === 'unreadable');
  const stats = await Promise.all(unread.map((one) => lstat(path.join(snapshot.root, one.path)).catch(() => null)));
  const stamps = unread.map((one, index) => [one.path, stats[index]?.size, stats[index]?.mtimeMs]);
  const id = createHash('sha256').update(JSON.stringify([snapshot.exact, stamps]));
  return { id: id.digest('hex'), snapshot };
}

export async function pathsChanged(snapshots: Snapshots, before: Files, after: Files): Promise<string[]> {
  const repository = await snapshots.repository(after.snapshot.root);
  const names = await repository?.text(
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    before.snapshot.exact,
    after.snapshot.exact,
  );
  return names?.split('\0').filter(Boolean) ?? [];
}

/** The id of each folder's files, or null where git cannot read them. */
export class CurrentFiles {
  private readonly known = new Map<string, { id: string | null; version: number | null; serial: number }>();
  private lastSerial = 0;

  constructor(
    private readonly snapshots: Snapshots,
    private readonly folders: Pick<FolderWatch, 'versionOf'>,
  ) {}

  /** Undefined before the first `refresh`. */
  lastIn(folder: string): string | null | undefined {
    return this.known.get(folder)?.id;
  }

  /** Takes a snapshot, unless the folder's watch shows that nothing has happened there since the last one. */
  async refresh(folder: string): Promise<string | null> {
    const version = this.folders.versionOf(folder);
    const known = this.known.get(folder);
    if (known?.id && version !== null && version === known.version) return known.id;
    const serial = ++this.lastSerial;
    const files = await filesIn(this.snapshots, folder).catch(() => null);
    const id = files?.id ?? null;
    // The watch does not see a submodule move to another commit.
    const isWatched = !files?.snapshot.skipped.some(({ reason }) => reason === 'repository');
    // Two reads may end in either order.
    if (serial > (this.known.get(folder)?.serial ?? 0))
      this.known.set(folder, { id, version: isWatched ? version : null, serial });
    return id;
  }
}
