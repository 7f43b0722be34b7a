// A workspace's diff, and the comments on it that wait to be sent to its agent.
import * as z from 'zod';
import { action, base, callerAndAgent, id, path, returning, text } from './method-parts';

const SCOPES = ['uncommitted', 'branch'] as const;
/** `branch` is everything since the branch left its base, committed or not. */
export type Scope = (typeof SCOPES)[number];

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

export interface Patch {
  /** A unified diff without its file headers. */
  hunks: string;
  /** The diff is longer than `MAX_PATCH_BYTES`, and was cut there. */
  cut: boolean;
  /** False for text that is not valid UTF-8. `hunks` then has U+FFFD for what could not be read, or is empty for UTF-16. */
  utf8: boolean;
  /** The size of the file on disk. */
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
  text: z.string(),
});
export type LineComment = z.infer<typeof comment>;
export const commentsSchema = z.array(comment);

export const changesMethods = {
  /**
   * Lists the changed files, or gives null outside a repository. The default scope is `uncommitted`, or `branch` if
   * nothing is uncommitted.
   */
  'changes.list': returning<Changes | null>()({ workspace_id: id, scope: z.enum(SCOPES).optional() }),
  'changes.patch': returning<Patch>()({ workspace_id: id, base: z.hex().min(40).max(64), file: fileChange }),
  /** Lets Codemux run these of the `unaccepted_programs` whenever it reads the repository. An agent may not call it. */
  'changes.accept_programs': action({ workspace_id: id, programs: z.array(text).max(1000), ...callerAndAgent }),
  'comments.list': returning<LineComment[]>()({ workspace_id: id }),
  /** Adds the comment, or replaces the one with its id, and gives the text that is now kept. A blank one is removed. */
  'comments.save': returning<{ text: string }>()({ workspace_id: id, comment, base }),
  'comments.remove': action({ workspace_id: id, ids: z.array(id) }),
};
