// `tasks/ID.json`: a task's prompt and choices. The file is written before anything is made for the task, and removed
// once every agent has begun a turn for the prompt, or the user has discarded it.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { agentChoiceSchema } from '../../../protocol/tasks';
import { terminalIdSchema } from '../../panes/record';
import { isFolder } from '../../system/files';
import { ensurePrivateFolder } from '../../system/home';
import type { Notices } from '../../system/notices';
import { Store, saveFailure } from '../../system/store';

const VERSION = 1;

const attemptSchema = agentChoiceSchema.extend({
  /** Chosen before the agent's pane exists, so that after a crash it tells whether the pane was made. */
  terminal_id: terminalIdSchema,
  /** Saved before the agent starts. After that, the prompt is sent again only if the user retries. */
  launched: z.boolean(),
});
export type AttemptRecord = z.infer<typeof attemptSchema>;

const recordSchema = z.object({
  id: z.string().regex(/^\w+$/),
  prompt: z.string(),
  /** The folder that the user chose. */
  path: z.string(),
  chat: z.boolean(),
  run: z.boolean(),
  created_at: z.number(),
  /** Its worktrees and workspaces are still being made. */
  making: z.boolean(),
  /** At least one agent has begun a turn for the prompt. */
  taken: z.boolean(),
  /** The attempts whose agent has not yet begun a turn for the prompt. */
  attempts: z.array(attemptSchema),
});
export type TaskRecord = z.infer<typeof recordSchema>;

export class TaskRecords {
  private readonly entries = new Map<string, { record: TaskRecord; store: Store<TaskRecord> }>();

  constructor(
    private readonly folder: string,
    private readonly notices: Notices,
  ) {
    for (const name of isFolder(folder) ? readdirSync(folder) : []) {
      if (!name.endsWith('.json')) continue;
      const store = this.storeAt(name);
      const record = store.loadIfReadable();
      if (record) this.entries.set(record.id, { record, store });
    }
  }

  /** The newest comes first. */
  all(): TaskRecord[] {
    return [...this.entries.values()].map(({ record }) => record).sort((a, b) => b.created_at - a.created_at);
  }

  find(id: string): TaskRecord | undefined {
    return this.entries.get(id)?.record;
  }

  attemptIn(terminalId: string): { task: TaskRecord; attempt: AttemptRecord } | undefined {
    for (const { record: task } of this.entries.values()) {
      const attempt = task.attempts.find(({ terminal_id }) => terminal_id === terminalId);
      if (attempt) return { task, attempt };
    }
    return undefined;
  }

  /** Throws, and changes nothing, if the record cannot be saved. */
  save(record: TaskRecord): void {
    const store = this.entries.get(record.id)?.store ?? this.storeAt(`${record.id}.json`);
    try {
      ensurePrivateFolder(this.folder);
    } catch (error) {
      throw saveFailure(this.folder, error);
    }
    store.save(record);
    this.entries.set(record.id, { record, store });
  }

  /** For a change that is safe to lose. If it cannot be saved now, it is saved later. */
  update(id: string, changes: Partial<TaskRecord>): void {
    const entry = this.entries.get(id);
    if (!entry) return;
    entry.record = { ...entry.record, ...changes };
    entry.store.keep(entry.record);
  }

  remove(id: string): void {
    this.entries.get(id)?.store.remove();
    this.entries.delete(id);
  }

  private storeAt(name: string): Store<TaskRecord> {
    return new Store(path.join(this.folder, name), VERSION, recordSchema, this.notices);
  }
}
