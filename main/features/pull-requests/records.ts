// What lasts through a restart: the projects that GitHub is asked about, its last answers, and what the user was told.
import * as z from 'zod';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';
import { summarySchema } from './summary';

const VERSION = 1;
/** What the user was told is kept for this many pull requests, since a workspace may return to an earlier branch. */
const HISTORIES_KEPT = 200;

const recordSchema = z.object({
  branch: z.string().nullable(),
  host: z.string().nullable().default(null),
  checked_at: z.number().nullable().default(null),
  summary: summarySchema.nullable().default(null),
  /** As of the summary that had this `stamp`, and this commit. The comments' text is not stored. */
  details: z
    .object({
      stamp: z.string().nullable(),
      commit: z.string(),
      failed: z.array(z.object({ id: z.string(), name: z.string() })),
      comments: z.array(z.object({ id: z.string(), author: z.string() })),
    })
    .nullable()
    .default(null),
  /** Where the branch and its remote copy were when the pull request was first seen merged or closed. */
  ended: z.object({ tip: z.string().nullable(), pushed: z.string().nullable() }).nullable().default(null),
  unpushed: z.int().default(0),
  is_ahead: z.boolean().default(false),
});
export type WorkspaceRecord = z.infer<typeof recordSchema>;

export const emptyRecord = (branch: string | null): WorkspaceRecord => recordSchema.parse({ branch });

/** The ids of a pull request's failed checks and comments that have reached the inbox, and an agent. */
const historySchema = z.object({ announced: z.array(z.string()), sent: z.array(z.string()) });
type History = z.infer<typeof historySchema>;

const schema = z.object({
  projects: z.array(z.string()),
  workspaces: z.record(z.string(), recordSchema),
  histories: z.record(z.string(), historySchema),
});

export class Records {
  readonly projects: Set<string>;
  readonly workspaces: Map<string, WorkspaceRecord>;
  private readonly histories: Map<string, History>;
  private readonly store: Store<z.infer<typeof schema>>;

  constructor(file: string, notices: Notices) {
    this.store = new Store(file, VERSION, schema, notices);
    const saved = this.store.loadIfReadable();
    this.projects = new Set(saved?.projects);
    this.workspaces = new Map(Object.entries(saved?.workspaces ?? {}));
    this.histories = new Map(Object.entries(saved?.histories ?? {}));
  }

  historyOf(pullRequestId: string): History {
    return this.histories.get(pullRequestId) ?? { announced: [], sent: [] };
  }

  remember(pullRequestId: string, list: keyof History, ids: string[]): void {
    const history = this.historyOf(pullRequestId);
    this.histories.delete(pullRequestId);
    this.histories.set(pullRequestId, { ...history, [list]: [...new Set([...history[list], ...ids])] });
  }

  /** Forgets every other workspace. */
  keepOnly(workspaceIds: string[]): void {
    const gone = [...this.workspaces.keys()].filter((id) => !workspaceIds.includes(id));
    for (const id of gone) this.workspaces.delete(id);
    if (gone.length > 0) this.save();
  }

  save(): void {
    this.store.keep({
      projects: [...this.projects],
      workspaces: Object.fromEntries(this.workspaces),
      histories: Object.fromEntries([...this.histories].slice(-HISTORIES_KEPT)),
    });
  }
}
