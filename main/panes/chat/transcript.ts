// A chat's items. Only those that may still change are held in memory, and the rest are read from the file on demand.

import { isDeepStrictEqual } from 'node:util';
import type { ChatItem, Prompt, ToolCall } from '../../../protocol/chat';
import { messageOf } from '../../../protocol/errors';
import { Emitter } from '../../system/emitter';
import { newId } from '../../system/ids';
import type { Notices } from '../../system/notices';
import { forgetFailedSave, noteFailedSave } from '../../system/unsaved';
import { Changes } from './changes';
import { bounded, cutOff, isUnfinished, streamOf, withStream } from './items';
import { applyChange, type Change, type TranscriptFile } from './transcript-file';

const SAVE_AFTER_MS = 500;
const RETRY_MS = 2000;
const HOLD_TEXT_MS = 500;
/** Finished items stay in memory for a while, because an agent may send a late update for one. */
const FINISHED_KEPT = 200;
const NEW_CALL: ToolCall = { verb: 'Tool', subject: '', output: '', edits: [], state: 'running' };

type NewMessage = ({ type: 'user' } & Prompt) | { type: 'error' | 'notice'; text: string };

interface Owner {
  /** The time of the event that is being applied, or else the present. */
  now(): number;
  /** Calls `write`, at a moment that suits the owner's other files. */
  save(): void;
}

export class Transcript {
  /** `from` is where the item's new text begins, or null if all of it is new. */
  readonly changed = new Emitter<{ item: ChatItem; from: number | null }>();
  private readonly recent = new Map<string, ChatItem>();
  private readonly unsaved = new Changes();
  /**
   * Unfinished items that have passed their size limit. Each addition rewrites such an item whole, so they are saved
   * only at the end. Otherwise a noisy command could fill the disk.
   */
  private readonly overflowing = new Map<string, ChatItem>();
  /**
   * Text that is still to be added to overflowing items. Shortening an item costs its whole length, so it is batched.
   */
  private readonly held = new Map<string, string>();
  private heldTimer: NodeJS.Timeout | undefined;
  private timer: NodeJS.Timeout | undefined;
  private saveError: string | null = null;
  private isSettled = false;

  constructor(
    private readonly file: TranscriptFile,
    private readonly notices: Notices,
    private readonly owner: Owner = { now: () => Date.now(), save: () => this.write() },
  ) {}

  /** Throws for a transcript from a newer version. */
  checkVersion(): void {
    this.file.checkVersion();
  }

  /**
   * Takes up what an earlier run of the app left: the `unwritten` changes, which the file may or may not have, and the
   * items that may still change, because their agent still runs.
   */
  recover(unwritten: Change[], overflowing: ChatItem[], mayChange: (id: string) => boolean): void {
    const written = this.file.read();
    const items = new Map(written);
    for (const change of unwritten) applyChange(items, change);
    for (const [id, found] of items) {
      const isMissing = !isDeepStrictEqual(found, written.get(id));
      const item = mayChange(id) ? found : cutOff(found, null);
      if (isMissing) this.unsaved.note(item, null);
      if (isMissing || mayChange(id)) this.recent.set(id, item);
    }
    for (const item of overflowing) for (const map of [this.recent, this.overflowing]) map.set(item.id, item);
  }

  /** The changes that the next `write` appends to the file. */
  unwritten(): Change[] {
    this.addHeldText();
    return this.unsaved.list();
  }

  overflowingItems(): ChatItem[] {
    return [...this.overflowing.values()];
  }

  items(): ChatItem[] {
    return this.lastItems(Infinity).items;
  }

  /** The items that began in the last `bytes` of the file, or that have not been saved yet. */
  lastItems(bytes: number): { items: ChatItem[]; isWhole: boolean } {
    this.addHeldText();
    const { items, earlier } = this.file.readEnd(bytes);
    for (const [id, item] of items) items.set(id, cutOff(item, null));
    for (const [id, item] of this.recent) if (!earlier.has(id)) items.set(id, item);
    return { items: [...items.values()], isWhole: earlier.size === 0 };
  }

  find(id: string): ChatItem | undefined {
    if (this.held.has(id)) this.addHeldText();
    return this.recent.get(id);
  }

  add(remark: NewMessage): void {
    this.put({ id: newId(), at: this.owner.now(), ...remark });
  }

  put(item: ChatItem): void {
    this.held.delete(item.id);
    const kept = bounded(item);
    const goesOnOverflowing = isUnfinished(kept) && this.recent.has(item.id) && streamOf(kept) !== streamOf(item);
    if (goesOnOverflowing) this.overflowing.set(item.id, kept);
    else this.overflowing.delete(item.id);
    this.record(kept, null);
  }

  say(id: string, type: 'assistant' | 'thinking', text: string, whole = false): void {
    const earlier = whole ? this.find(id) : this.recent.get(id);
    if (earlier && !whole) this.append(id, text);
    else if (text !== (earlier ? streamOf(earlier) : ''))
      this.put({ id, at: earlier?.at ?? this.owner.now(), type, text });
  }

  markBrokenOff(id: string): void {
    const item = this.find(id);
    if (item?.type === 'assistant' || item?.type === 'thinking') this.put({ ...item, broke_off: true });
  }

  updateCall(id: string, changes: Partial<ToolCall>): ToolCall {
    const found = this.find(id);
    const earlier = found?.type === 'tool' ? found : { ...NEW_CALL, at: this.owner.now(), ended_at: null };
    const { verb = earlier.verb, subject = earlier.subject, output = earlier.output } = changes;
    const { edits = earlier.edits, state = earlier.state } = changes;
    const ended_at = state === 'running' || state === 'background' ? null : (earlier.ended_at ?? this.owner.now());
    const call = { verb, subject, output, edits, state };
    this.put({ id, at: earlier.at, type: 'tool', ...call, ended_at });
    return call;
  }

  append(id: string, text: string): void {
    if (this.overflowing.has(id)) {
      this.held.set(id, (this.held.get(id) ?? '') + text);
      this.heldTimer ??= setTimeout(() => this.addHeldText(), HOLD_TEXT_MS).unref();
    } else this.extend(id, text);
  }

  private addHeldText(): void {
    clearTimeout(this.heldTimer);
    this.heldTimer = undefined;
    for (const [id, text] of this.held) this.extend(id, text);
    this.held.clear();
  }

  private extend(id: string, text: string): void {
    const earlier = this.recent.get(id);
    if (!earlier) return;
    const from = streamOf(earlier).length;
    const whole = streamOf(earlier) + text;
    const item = bounded(withStream(earlier, whole));
    if (streamOf(item) !== whole || this.overflowing.has(id)) this.overflowing.set(id, item);
    this.record(item, this.overflowing.has(id) ? null : from);
  }

  /** Marks the calls in these states as stopped, and saves everything. */
  settle(states: ToolCall['state'][]): void {
    this.addHeldText();
    for (const item of this.recent.values()) {
      if (item.type === 'tool' && states.includes(item.state)) this.put(cutOff(item, this.owner.now()));
    }
    for (const item of this.overflowing.values()) this.put(item);
    this.isSettled = true;
    this.save();
  }

  save(): void {
    this.stopSaving();
    this.owner.save();
  }

  /** Appends the unsaved changes to the file, and returns whether it could. If not, it tells the user and keeps trying. */
  write(): boolean {
    this.stopSaving();
    if (!this.unsaved.isEmpty) this.appendUnsaved();
    if (!this.unsaved.isEmpty) return false;
    if (this.isSettled) this.forgetFinished();
    return true;
  }

  private forgetFinished(): void {
    this.isSettled = false;
    const finished = [...this.recent.values()].filter((item) => !isUnfinished(item));
    for (const { id } of finished.slice(0, -FINISHED_KEPT)) this.recent.delete(id);
  }

  private appendUnsaved(): void {
    try {
      this.file.append(this.unsaved.list());
      this.unsaved.clear();
      forgetFailedSave(this);
      if (this.saveError) this.notices.dismiss(({ text }) => text === this.saveError);
      this.saveError = null;
    } catch (error) {
      if (!this.saveError) this.notices.add('error', messageOf(error));
      this.saveError ??= messageOf(error);
      noteFailedSave(this, error, () => this.save());
      this.saveSoon(RETRY_MS);
    }
  }

  stopSaving(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private saveSoon(afterMs = SAVE_AFTER_MS): void {
    this.timer ??= setTimeout(() => this.save(), afterMs).unref();
  }

  private record(item: ChatItem, from: number | null): void {
    this.recent.set(item.id, item);
    if (!this.overflowing.has(item.id)) {
      this.unsaved.note(item, from);
      this.saveSoon();
    }
    this.changed.emit({ item, from });
  }
}
