// What each turn of an agent changed in its workspace's files.
import * as z from 'zod';
import { namedWorkspace, returning } from './method-parts';

export const skippedPathSchema = z.object({
  /** From the repository's root. A folder ends in a slash. */
  path: z.string(),
  /**
   * `too_many`: it is among more untracked files than a snapshot takes. `repository`: it is a submodule or another
   * repository inside this one, whose own files are not recorded.
   */
  reason: z.enum(['ignored', 'huge', 'too_many', 'unreadable', 'repository']),
});
/** A file or a folder whose content a snapshot does not have. */
export type SkippedPath = z.infer<typeof skippedPathSchema>;

export const turnListingSchema = z.object({
  /** Counts from 1 in each workspace, and is never used again. */
  turn: z.int(),
  pane_id: z.string(),
  agent: z.string(),
  /** Null if the agent began the turn by itself, or did not report its prompt. Cut at 4,000 characters. */
  prompt: z.string().nullable(),
  /** Unix milliseconds. */
  started_at: z.number(),
  /** Null while the turn runs. */
  ended_at: z.number().nullable(),
  /** How many files the turn changed. The three counts are 0 until it has ended. */
  files: z.int(),
  added: z.int(),
  removed: z.int(),
  /** Null while the turn runs, and if the agent did not say how it ended. */
  outcome: z.enum(['finished', 'failed', 'interrupted']).nullable(),
  /** A snapshot came late, so the diff may lack some of the turn's changes, or have some that are not its own. */
  late: z.boolean(),
  /**
   * The other panes in which an agent or a set-up worked in the same checkout meanwhile. Their changes are in this diff
   * too. An agent outside Codemux is named by its key on the bus.
   */
  shared_with: z.array(z.string()),
  /** What the diff leaves out, with the ignored paths last. A long list is cut. */
  skipped: z.array(skippedPathSchema),
  /** How many more paths were skipped than are listed. */
  more_skipped: z.int(),
  /** Why the turn has no diff, if it has none. */
  problem: z.string().nullable(),
});
export type TurnListing = z.infer<typeof turnListingSchema>;

export interface WholePatch {
  /** In base64, since a patch need not be UTF-8. `git apply` takes it, binary files included. */
  patch: string;
  /** What the reader should know, such as that a snapshot came late or a file was skipped. */
  notes: string[];
}

export const turnMethods = {
  /** A workspace's turns, oldest first. From then on, the `turns` event says when a list has changed. */
  'turns.list': returning<TurnListing[]>()(namedWorkspace),
  /**
   * A turn's patch, from the repository's root. Without `turn`, that of all uncommitted work, or of the whole branch if
   * nothing is uncommitted.
   */
  'turns.diff': returning<WholePatch>()({ ...namedWorkspace, turn: z.int().min(1).optional() }),
};
