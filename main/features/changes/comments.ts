// The user's comments on a diff that have not been sent to an agent yet. They are on disk, so that a reload or a quit
// loses none.
import * as z from 'zod';
import { commentsSchema, type LineComment } from '../../../protocol/changes';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';

const VERSION = 1;
const schema = z.object({ workspaces: z.record(z.string(), commentsSchema) });

export class Comments {
  private readonly store: Store<z.infer<typeof schema>>;
  private readonly byWorkspace: Map<string, LineComment[]>;

  constructor(file: string, notices: Notices) {
    this.store = new Store(file, VERSION, schema, notices);
    this.byWorkspace = new Map(Object.entries(this.store.loadIfReadable()?.workspaces ?? {}));
  }

  of(workspaceId: string): LineComment[] {
    return this.byWorkspace.get(workspaceId) ?? [];
  }

  save(workspaceId: string, comment: LineComment): void {
    this.set(workspaceId, [...this.of(workspaceId).filter(({ id }) => id !== comment.id), comment]);
  }

  remove(workspaceId: string, ids: string[]): void {
    this.set(
      workspaceId,
      this.of(workspaceId).filter(({ id }) => !ids.includes(id)),
    );
  }

  /** Forgets the comments of every other workspace. */
  keepOnly(workspaceIds: string[]): void {
    for (const id of this.byWorkspace.keys()) if (!workspaceIds.includes(id)) this.set(id, []);
  }

  private set(workspaceId: string, comments: LineComment[]): void {
    if (comments.length > 0) this.byWorkspace.set(workspaceId, comments);
    else this.byWorkspace.delete(workspaceId);
    this.store.keep({ workspaces: Object.fromEntries(this.byWorkspace) });
  }
}
