// A workspace's diff, and the comments on it that wait to be sent to its agent.
import * as z from 'zod';
import { action, base, callerAndAgent, id, path, returning, text } from './method-parts';
import type { SkippedPath } from './turns';

const SCOPES = ['unseen', 'uncommitted', 'branch', 'turn'] as const;
/**
 * `unseen` is what changed since the user last looked. `branch` is everything since the branch left its base, committed
 * or not.
 */
export type Scope = (typeof SCOPES)[number];

const objectId = z.hex().min(40).max(64);

const fileChange = z.object({
  /** From the repository's root. */
  path,
  /** Its name before a rename. */
  previous: path.nullable(),
  /** `retyped` is a file that became a symbolic link, or the like. */
  change: z.enum(['added', 'deleted', 'modified', 'renamed', 'retyped']),
});
export type FileChange = z.infer<typeof fileChange>;

export interface ChangedFile extends FileChange {
  /**
   * `opaque` is binary, or too large to compare. `unfiltered` may have changed, but its git filter could not be run, so
   * it has no counts and no diff.
   */
  kind: 'text' | 'opaque' | 'unfiltered' | 'symlink' | 'submodule';
  added: number;
  removed: number;
  /** Set when the executable bit changed, to what it is now. */
  executable: boolean | null;
  conflicted: boolean;
}

export interface Changes {
  root: string;
  scope: Scope;
  /** The branch that this one most closely follows, if there is one. */
  base_branch: string | null;
  /** The git object that the files are compared with. */
  base: string;
  files: ChangedFile[];
  /** How many more files there are than are listed. */
  omitted: number;
  /** The programs that only this repository's git settings name, and that were not run. Each is `setting=command`. */
  unaccepted_programs: string[];
  /** Git's message, if a filter was run and failed. */
  filter_failure: string | null;
}

export interface ListedFile extends ChangedFile {
  /** Stands for this file's diff. It differs once either side of the diff does. */
  version: string;
  /** The user has not seen the file as it is now. Always false in the diff of a turn. */
  unseen: boolean;
}

export interface ChangesView extends Changes {
  files: ListedFile[];
  turn: number | null;
  /** That turn has not ended, so its diff may still grow. */
  running: boolean;
  /** The git tree that is compared with `base`. Null when that is the files on disk. */
  end: string | null;
  /** The git tree of the files that this list shows, for `changes.mark_seen`. Null if no snapshot could be taken. */
  snapshot: string | null;
  /**
   * The git tree of the files that the user last looked at. Pass it as `since` to keep that starting point. Null in a
   * `quick` list.
   */
  last_seen: string | null;
  /** What is left out because the snapshots do not have it. At most 100 are listed, and no ignored path or submodule. */
  skipped: SkippedPath[];
}

/** One side of a changed image. `data` is base64. */
export type ImageSide = { bytes: number } & ({ data: string } | { problem: 'too_large' | 'not_fetched' });

export interface Patch {
  /** A unified diff without its file headers. */
  hunks: string;
  /** The diff is longer than `MAX_PATCH_BYTES`, and was cut there. */
  cut: boolean;
  /** False for text that is not valid UTF-8. `hunks` then has U+FFFD for what could not be read, or is empty for UTF-16. */
  utf8: boolean;
  /** The size of the new file. */
  bytes: number | null;
}

const comment = z.object({
  id,
  path,
  /**
   * Whether `from` and `to` are line numbers in the old or the new version of the file. `old` only when every quoted
   * line was removed.
   */
  side: z.enum(['old', 'new']),
  from: z.int().min(1),
  to: z.int().min(1),
  /**
   * The last lines of the range `from` to `to`, each with its `+`, `-` or space. They locate the comment again when the
   * file changes.
   */
  quote: z.array(z.string()).min(1),
  /** The lines before the quote, which distinguish it from identical lines elsewhere. */
  above: z.array(z.string()).optional(),
  /** The quote's last line was unique, so it can be found even when the lines above it change. */
  distinct: z.boolean().optional(),
  /** Set when the line numbers are those of this turn's diff, and not of the file as it is now. */
  turn: z.int().min(1).optional(),
  text: z.string(),
});
export type LineComment = z.infer<typeof comment>;
export const commentsSchema = z.array(comment);

const comparedFile = { workspace_id: id, base: objectId, end: objectId.optional(), file: fileChange };

export const changesMethods = {
  /**
   * Lists the changed files, or gives null outside a repository. The default scope is `uncommitted`, or `branch` if
   * nothing is uncommitted. The scope `turn` needs `turn`, and `unseen` may have `since`. With `quick`, the scopes
   * `uncommitted` and `branch` do not wait for a snapshot, and so say nothing about what is seen or viewed.
   */
  'changes.list': returning<ChangesView | null>()({
    workspace_id: id,
    scope: z.enum(SCOPES).optional(),
    turn: z.int().min(1).optional(),
    since: objectId.optional(),
    quick: z.boolean().optional(),
  }),
  /** `base` and `end` are those of the list. */
  'changes.patch': returning<Patch>()(comparedFile),
  /** A file's text in `base`, for the lines between hunks. Null if it is not there, or is over 2 MiB. */
  'changes.old_text': returning<string | null>()({ workspace_id: id, base: objectId, path }),
  /** An image before and after. A side is null where the file does not exist. */
  'changes.images': returning<{ before: ImageSide | null; after: ImageSide | null }>()(comparedFile),
  /**
   * Records that the user was shown the diff of these files, or with no `paths`, accepts all as seen. `scope`, `base`
   * and `snapshot` are those of the list. An agent may not call it.
   */
  'changes.mark_seen': action({
    workspace_id: id,
    scope: z.enum(SCOPES),
    base: objectId,
    snapshot: objectId,
    paths: z.array(path).optional(),
    ...callerAndAgent,
  }),
  /**
   * Counts a file as seen again if it is back to how it was in `since`, as after an undo. Only a version that the user
   * has seen before counts.
   */
  'changes.restore_seen': action({ workspace_id: id, since: objectId }),
  /** The `version` of each diff that has the Viewed tick. */
  'changes.viewed': returning<string[]>()({ workspace_id: id }),
  'changes.set_viewed': action({ workspace_id: id, version: id, viewed: z.boolean() }),
  /** Lets Codemux run these of the `unaccepted_programs` whenever it reads the repository. An agent may not call it. */
  'changes.accept_programs': action({ workspace_id: id, programs: z.array(text).max(1000), ...callerAndAgent }),
  'comments.list': returning<LineComment[]>()({ workspace_id: id }),
  /** Adds the comment, or replaces the one with its id, and gives the text that is now kept. A blank one is removed. */
  'comments.save': returning<{ text: string }>()({ workspace_id: id, comment, base }),
  'comments.remove': action({ workspace_id: id, ids: z.array(id) }),
};
