// The keeper's journal: the events that no app has taken yet, in the order in which they happened. It is held in memory
// and has a fixed size. When it is full, it records which events it had to drop.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { TerminalInfo } from '../types';
import type { JournalEntry, JournalEvent } from '../wire';

/** A tool call makes two or three entries of a few kilobytes, so this holds some thousands of calls. */
const MAX_CHARS = 32 * 1024 * 1024;
/** Limits how long the app takes to catch up. */
const MAX_ENTRIES = 20_000;

/** An entry as the line that is sent to the app. */
export interface JournalLine {
  seq: number;
  text: string;
}

/** The entries of one terminal, or with a null id the hooks that may belong to any terminal. */
interface Source {
  id: string | null;
  /** Oldest first, and without the `missed` entry. */
  seqs: Set<number>;
  chars: number;
  /** The `missed` entry that stands for this source's dropped entries. */
  gap?: number;
  /** The terminal as of its last event. Null once a hook has followed that event. */
  latest?: TerminalInfo | null;
  /** The last entry, if it changed nothing but the title's wording. */
  repeat?: number;
}

interface Stored extends JournalLine {
  at: number;
  type: JournalEvent['type'];
  source: Source;
}

const lineOf = (entry: Omit<JournalEntry, 'type'>) => `${JSON.stringify({ type: 'entry', ...entry })}\n`;

export class Journal {
  /**
   * Distinguishes this journal's sequence numbers from those of another keeper, which may even have had the same pid.
   */
  readonly id = randomUUID();
  lastSeq = 0;
  /** See `titlePatterns` in wire.ts. */
  titlePatterns: RegExp[] | null = null;
  private readonly entries = new Map<number, Stored>();
  private readonly sources = new Map<string | null, Source>();
  private chars = 0;

  constructor(private readonly limits = { chars: MAX_CHARS, entries: MAX_ENTRIES }) {}

  /** `terminalId` is null for a hook that may belong to any terminal. */
  add(event: Exclude<JournalEvent, { type: 'missed' }>, terminalId: string | null): JournalLine {
    const source = this.sources.get(terminalId) ?? { id: terminalId, seqs: new Set(), chars: 0 };
    this.sources.set(terminalId, source);
    const [seq, at] = [++this.lastSeq, Date.now()];
    const entry = { seq, at, text: lineOf({ seq, at, event }), type: event.type, source };

    // A spinner changes the title many times a second. Of such a run, only the first and the last are kept.
    const isRepeat = event.type === 'changed' && !!source.latest && this.meansTheSame(source.latest, event.terminal);
    if (isRepeat && source.repeat) this.remove(source.repeat);
    source.repeat = isRepeat ? seq : undefined;
    source.latest = event.type === 'hook' ? null : event.terminal;

    this.entries.set(seq, entry);
    source.seqs.add(seq);
    this.resize(source, entry.text.length);
    while (this.chars > this.limits.chars || this.entries.size > this.limits.entries) if (!this.dropOne()) break;
    return entry;
  }

  *after(seq: number): Iterable<JournalLine> {
    for (const entry of this.entries.values()) if (entry.seq > seq) yield entry;
  }

  remove(seq: number): void {
    const entry = this.entries.get(seq);
    if (!entry) return;
    this.entries.delete(seq);
    if (entry.source.seqs.delete(seq)) this.resize(entry.source, -entry.text.length);
  }

  /**
   * Removes the entries of a closed terminal, except its hooks: a daemon that was started there may still be working.
   */
  forgetTerminal(id: string): void {
    for (const { seq, type, source } of this.entries.values())
      if (source.id === id && type !== 'hook') this.remove(seq);
    const source = this.sources.get(id);
    if (source?.seqs.size === 0) this.sources.delete(id);
    else if (source) source.latest = null;
  }

  private resize(source: Source, chars: number): void {
    source.chars += chars;
    this.chars += chars;
  }

  /** Drops the oldest entry of the source that takes the most room, so that a flood in one terminal spares the others. */
  private dropOne(): boolean {
    const share = ({ chars, seqs }: Source) => chars / this.limits.chars + seqs.size / this.limits.entries;
    const source = [...this.sources.values()].reduce((most, one) => (share(one) > share(most) ? one : most));
    const [seq] = source.seqs;
    const entry = seq && this.entries.get(seq);
    if (!entry) return false;
    if (source.gap) this.entries.delete(source.gap);
    source.gap = seq;
    source.seqs.delete(seq);
    this.resize(source, -entry.text.length);
    // Setting a key that a Map already has keeps its place in the order.
    const text = lineOf({ seq, at: entry.at, event: { type: 'missed', id: source.id } });
    this.entries.set(seq, { ...entry, type: 'missed', text });
    return true;
  }

  private meansTheSame(before: TerminalInfo, after: TerminalInfo): boolean {
    const isAlike = this.titlePatterns?.every((pattern) => pattern.test(before.title) === pattern.test(after.title));
    return (isAlike ?? before.title === after.title) && isDeepStrictEqual({ ...before, title: after.title }, after);
  }
}
