// What is stored of a closed pane, tab or workspace. Its panes' own files stay where they were.
import * as z from 'zod';
import { paneRecordSchema } from '../../panes/record';
import { tabSchema, workspaceSchema } from '../layout';

export const CLOSED_VERSION = 1;

const summarySchema = z.object({
  id: z.string().regex(/^w\d+(:[pt]\d+)?$/),
  title: z.string(),
  project: z.string(),
  path: z.string(),
  agents: z.array(z.string()),
  unseen: z.boolean(),
  /** A workspace's position in the sidebar. For a tab or a pane, the tab's position in its workspace. */
  index: z.int(),
});

const stampedSchema = summarySchema.extend({
  /** Gives the order of closing, even if the system's clock was changed. */
  serial: z.int(),
  closed_at: z.number(),
  /** The reading of the `RetentionClock`. */
  clock: z.number(),
});

const worktreeSchema = z.object({
  /** Each step is stored before it is taken. After a crash while `moving`, the folder's location shows the progress. */
  state: z.enum(['moving', 'aside', 'deleting', 'deleted']),
  /** The worktree's path before it was set aside, or the path that it is being restored to. */
  folder: z.string(),
  aside: z.string(),
  branch: z.string().nullable(),
  bytes: z.number(),
  /** The rebuildable folders that were not kept. */
  left_out: z.array(z.string()),
});
export type WorktreeRecord = z.infer<typeof worktreeSchema>;

export const closedSchema = z.discriminatedUnion('kind', [
  stampedSchema.extend({
    kind: z.literal('workspace'),
    workspace: workspaceSchema,
    worktree: worktreeSchema.nullable(),
  }),
  /** For a pane too, `tab` is the whole tab as it was, which tells where the pane belongs. */
  stampedSchema.extend({ kind: z.enum(['pane', 'tab']), tab: tabSchema, panes: z.array(paneRecordSchema) }),
]);
export type Closed = z.infer<typeof closedSchema>;
export type ClosedWorkspace = Extract<Closed, { kind: 'workspace' }>;
export type ClosedPanes = Exclude<Closed, ClosedWorkspace>;

export const panesIn = (closed: Closed) => (closed.kind === 'workspace' ? closed.workspace.panes : closed.panes);
