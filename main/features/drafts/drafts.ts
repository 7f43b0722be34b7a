// `drafts.json`: text that was typed in a window and not yet used, by the field that it is for.
import * as z from 'zod';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';

const VERSION = 1;
const schema = z.object({ drafts: z.record(z.string(), z.string()) });

export class Drafts {
  private readonly store: Store<z.infer<typeof schema>>;
  private readonly texts: Map<string, string>;

  constructor(file: string, notices: Notices) {
    this.store = new Store(file, VERSION, schema, notices);
    this.texts = new Map(Object.entries(this.store.loadIfReadable()?.drafts ?? {}));
  }

  all(): Record<string, string> {
    return Object.fromEntries(this.texts);
  }

  get(key: string): string {
    return this.texts.get(key) ?? '';
  }

  set(key: string, text: string): void {
    if (text) this.texts.set(key, text);
    else this.texts.delete(key);
    this.store.keep({ drafts: this.all() });
  }
}
