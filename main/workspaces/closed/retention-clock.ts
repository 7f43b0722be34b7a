// The time that counts towards deleting what was closed. It follows the system's clock, but limits each step
// to a day in either direction, so a clock that is years wrong cannot empty the list.
import * as z from 'zod';
import { DAY_MS } from '../../../protocol/retention';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';

const CLOCK_VERSION = 1;
const readingSchema = z.object({ counted: z.number(), at: z.number() });
type Reading = z.infer<typeof readingSchema>;

export class RetentionClock {
  private readonly store: Store<Reading>;
  private last: Reading;

  /** If the clock's file is lost, counting starts again from `fallback`. */
  constructor(file: string, notices: Notices, fallback: number) {
    this.store = new Store(file, CLOCK_VERSION, readingSchema, notices);
    this.last = this.store.loadIfReadable() ?? { counted: fallback, at: Date.now() };
  }

  /** The counted time in milliseconds. It falls behind real time unless this is called at least once a day. */
  read(): number {
    const at = Date.now();
    const step = Math.max(-DAY_MS, Math.min(at - this.last.at, DAY_MS));
    this.last = { counted: this.last.counted + step, at };
    this.store.keep(this.last);
    return this.last.counted;
  }
}
