// A map that is saved in one file after each change. The app can run without that file.
import * as z from 'zod';
import type { Notices } from './notices';
import { Store } from './store';

interface Format<Value> {
  version: number;
  /** The file's field that holds the entries. */
  field: string;
  value: z.ZodType<Value>;
}

export class StoredMap<Value> {
  private readonly store: Store<Record<string, Record<string, Value>>>;
  private readonly values: Map<string, Value>;
  private readonly field: string;

  constructor(file: string, { version, field, value }: Format<Value>, notices: Notices) {
    this.field = field;
    this.store = new Store(file, version, z.object({ [field]: z.record(z.string(), value) }), notices);
    this.values = new Map(Object.entries(this.store.loadIfReadable()?.[field] ?? {}));
  }

  all(): Record<string, Value> {
    return Object.fromEntries(this.values);
  }

  get(key: string): Value | undefined {
    return this.values.get(key);
  }

  /** `undefined` removes the entry. */
  set(key: string, value: Value | undefined): void {
    if (value === undefined) this.values.delete(key);
    else this.values.set(key, value);
    this.store.keep({ [this.field]: this.all() });
  }

  keepOnly(keys: string[]): void {
    for (const key of this.values.keys()) if (!keys.includes(key)) this.set(key, undefined);
  }
}
