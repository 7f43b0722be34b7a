// The user's comments on a diff that have not been sent to an agent yet. They are on disk, so that a reload or a quit
// loses none.
import { commentsSchema, type LineComment } from '../../../protocol/changes';
import type { Notices } from '../../system/notices';
import { StoredMap } from '../../system/stored-map';

const FORMAT = { version: 1, field: 'workspaces', value: commentsSchema };

export class Comments {
  private readonly byWorkspace: StoredMap<LineComment[]>;

  constructor(file: string, notices: Notices) {
    this.byWorkspace = new StoredMap(file, FORMAT, notices);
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
    this.byWorkspace.keepOnly(workspaceIds);
  }

  private set(workspaceId: string, comments: LineComment[]): void {
    this.byWorkspace.set(workspaceId, comments.length > 0 ? comments : undefined);
  }
}
