// Records what the user has allowed, from a chat, in folders that the chat's agent does not trust. Codemux never edits
// the agent's own trust records.
import * as z from 'zod';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';

const TRUST_VERSION = 1;

const entrySchema = z.object({
  agent: z.string(),
  folder: z.string(),
  /** The agent may load the folder's own settings. */
  trusted: z.boolean(),
  /**
   * The rules that Always allow saved in this folder. A repository could ship its own, so only these count as the
   * user's.
   */
  rules: z.array(z.string()),
});
const trustSchema = z.object({ folders: z.array(entrySchema) });
type Entry = z.infer<typeof entrySchema>;

/** Every chat shares the file, so each use reads it again. */
export class FolderTrust {
  private readonly store: Store<z.infer<typeof trustSchema>>;

  constructor(
    file: string,
    private readonly agent: string,
    notices: Notices,
  ) {
    this.store = new Store(file, TRUST_VERSION, trustSchema, notices);
  }

  of(folder: string): Entry {
    const stored = this.entries().find((entry) => this.isFor(entry, folder));
    return stored ?? { agent: this.agent, folder, trusted: false, rules: [] };
  }

  trust(folder: string): void {
    this.put({ ...this.of(folder), trusted: true });
  }

  addRules(folder: string, rules: string[]): void {
    const entry = this.of(folder);
    this.put({ ...entry, rules: [...new Set([...entry.rules, ...rules])] });
  }

  private entries(): Entry[] {
    return this.store.loadIfReadable()?.folders ?? [];
  }

  private isFor(entry: Entry, folder: string): boolean {
    return entry.agent === this.agent && entry.folder === folder;
  }

  private put(entry: Entry): void {
    this.store.keep({ folders: [...this.entries().filter((other) => !this.isFor(other, entry.folder)), entry] });
  }
}
