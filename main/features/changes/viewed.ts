// The Viewed ticks. A tick belongs to one version of a file's diff, so a file that changes again has none.
import * as z from 'zod';
import { MAX_CHANGED_FILES } from '../../../protocol/changes-files';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';

const VERSION = 1;
const schema = z.object({ workspaces: z.record(z.string(), z.array(z.string())) });

export class Viewed {
  private readonly store: Store<z.infer<typeof schema>>;
  private workspaces: Record<string, string[]>;

  constructor(file: string, notices: Notices) {
    this.store = new Store(file, VERSION, schema, notices);
    this.workspaces = this.store.loadIfReadable()?.workspaces ?? {};
  }

  of(workspaceId: string): string[] {
    return this.workspaces[workspaceId] ?? [];
  }

  set(workspaceId: string, version: string, isViewed: boolean): void {
    const others = this.of(workspaceId).filter((other) => other !== version);
    this.save({
      ...this.workspaces,
      [workspaceId]: isViewed ? [...others, version].slice(-MAX_CHANGED_FILES) : others,
    });
  }

  /** Forgets the ticks of every other workspace. */
  keepOnly(workspaceIds: string[]): void {
    const all = Object.entries(this.workspaces);
    const kept = all.filter(([id]) => workspaceIds.includes(id));
    if (kept.length < all.length) this.save(Object.fromEntries(kept));
  }

  private save(workspaces: Record<string, string[]>): void {
    this.workspaces = workspaces;
    this.store.keep({ workspaces });
  }
}
