// The events of one run that the app has not yet saved, in order. While the app is away, streamed text is joined, so
// that the journal grows with the transcript and not with the time.

import type { Entry, RunEvent } from '../../chat-keepers/wire';
import { MAX_OUTPUT_CHARS } from '../items';

const MAX_CHARS = 64 * 1024 * 1024;

type Streamed = Extract<RunEvent, { type: 'text' | 'toolOutput' | 'tool' }>;

interface Kept {
  entry: Entry;
  chars: number;
}

/** Whether the event only adds to an item, or replaces a running command's output. */
const isStreamed = (event: RunEvent): event is Streamed =>
  (event.type === 'text' && !event.brokeOff) ||
  event.type === 'toolOutput' ||
  (event.type === 'tool' && (event.state ?? 'running') === 'running');

const itemOf = (event: Streamed): string => `${event.type === 'text' ? event.role : 'tool'}:${event.id}`;

/** The one event that has the effect of both, if there is one. */
function joined(earlier: RunEvent, later: Streamed): RunEvent | null {
  if (earlier.type === 'tool' && later.type === 'tool') return { ...earlier, ...later };
  if (earlier.type === 'text' && later.type === 'text')
    return later.whole ? later : { ...earlier, text: earlier.text + later.text };
  if (earlier.type !== 'toolOutput' || later.type !== 'toolOutput') return null;
  // The transcript shows no more of a long output than its two ends.
  const text = earlier.text + later.text;
  const isLong = text.length > 4 * MAX_OUTPUT_CHARS;
  return { ...earlier, text: isLong ? text.slice(0, MAX_OUTPUT_CHARS) + text.slice(-MAX_OUTPUT_CHARS) : text };
}

export class Journal {
  lastSeq = 0;
  /** The entries up to this one are no longer kept. */
  forgotten = 0;
  /** Rises with each event, also with one that is joined to an earlier entry. */
  revision = 0;
  /** About the size of the entries as JSON. */
  chars = 0;
  private sentSeq = 0;
  private kept: Kept[] = [];
  /** For each item that is being streamed, its latest entry, as long as no app has been sent that entry. */
  private readonly joinable = new Map<string, Kept>();

  constructor(private readonly maxChars = MAX_CHARS) {}

  get entries(): Entry[] {
    return this.kept.map(({ entry }) => entry);
  }

  /** True if the entries that no app has been sent exceed the limit. */
  get isFull(): boolean {
    return this.chars > this.maxChars;
  }

  add(given: RunEvent): void {
    this.revision++;
    const json = JSON.stringify(given);
    // A copy, because a driver may go on changing its objects. It also has no undefined fields to spread.
    const event: RunEvent = JSON.parse(json);
    if (!this.join(event, json.length)) this.push(event, json.length);
    // An app that cannot save confirms nothing. It has these entries, and loses them only if it also dies.
    if (this.isFull) this.forgetThrough(this.sentSeq);
  }

  /** Returns the entries that had not been sent before. */
  markSent(): Entry[] {
    const unsent = this.kept.slice(this.kept.length - (this.lastSeq - this.sentSeq));
    this.sentSeq = this.lastSeq;
    this.joinable.clear();
    return unsent.map(({ entry }) => entry);
  }

  forgetThrough(seq: number): void {
    if (seq <= this.forgotten) return;
    for (const { chars } of this.kept.splice(0, seq - this.forgotten)) this.chars -= chars;
    this.forgotten = seq;
  }

  private push(event: RunEvent, chars: number): void {
    const kept = { entry: { seq: ++this.lastSeq, at: Date.now(), event }, chars };
    this.kept.push(kept);
    this.chars += chars;
    if (isStreamed(event)) this.joinable.set(itemOf(event), kept);
    else if (event.type !== 'activity') this.joinable.clear();
  }

  private join(event: RunEvent, chars: number): boolean {
    if (event.type !== 'activity') {
      if (!isStreamed(event)) return false;
      const earlier = this.joinable.get(itemOf(event));
      const both = earlier && joined(earlier.entry.event, event);
      if (!both) return false;
      const size = 'text' in both ? both.text.length : Math.max(earlier.chars, chars);
      this.chars += size - earlier.chars;
      earlier.chars = size;
      earlier.entry.event = both;
    }
    this.noteActivity();
    return true;
  }

  /** A joined entry keeps the time at which its item began, so a last entry says when the agent was last heard. */
  private noteActivity(): void {
    const last = this.kept.at(-1)?.entry;
    if (last?.event.type === 'activity' && last.seq > this.sentSeq) last.at = Date.now();
    else this.push({ type: 'activity' }, 0);
  }
}
