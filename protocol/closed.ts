// Closed panes, tabs and workspaces, which can be reopened.
import * as z from 'zod';
import { action, id, returning } from './method-parts';

type ClosedKind = 'pane' | 'tab' | 'workspace';

/** Times are in Unix milliseconds. */
export interface RemovedWorktree {
  /** Where the worktree is kept until it expires. */
  path: string;
  branch: string | null;
  bytes: number;
  expires_at: number;
}

export interface ClosedItem {
  /** The id that it had, and has again once it is reopened. */
  id: string;
  kind: ClosedKind;
  title: string;
  project: string;
  /** Its workspace's folder. */
  path: string;
  pane_ids: string[];
  agents: string[];
  /** It holds a result that nobody has looked at. */
  unseen: boolean;
  closed_at: number;
  expires_at: number;
  /** The disk space that it uses, including its worktree. */
  bytes: number;
  /** Set while its removed worktree is kept. */
  worktree: RemovedWorktree | null;
}

export interface Reopened {
  workspace_id: string;
  /** The pane that was asked for, or else the active one. Null for a workspace with no tabs. */
  pane_id: string | null;
  /** Sentences on what could not come back as it was. */
  notes: string[];
}

/** Neither `added` nor `removed` is set when an item has only changed. */
export interface ClosedChange {
  /** How many items the list has now. */
  count: number;
  added?: Pick<ClosedItem, 'id' | 'kind' | 'title'>;
  /** The id of an item that was reopened or deleted. */
  removed?: string;
}

export const closedMethods = {
  /** What can be reopened, the latest first. */
  'closed.list': returning<ClosedItem[]>()({}),
  /**
   * Reopens a closed item, together with its tab or workspace if those are closed too. Without an `id`, reopens the
   * most recently closed item; `kind` limits that choice to workspaces, or to panes and tabs.
   */
  'closed.reopen': returning<Reopened>()({
    id: id.optional(),
    kind: z.enum(['workspace', 'pane']).optional(),
    activate: z.boolean().optional(),
  }),
  /** Deletes for good. With `worktree_only`, the workspace can still be reopened, on its branch. */
  'closed.delete': action({ ids: z.array(id), worktree_only: z.boolean().optional() }),
};
