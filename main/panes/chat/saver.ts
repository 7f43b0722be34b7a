// Saves a chat so that a crash at any moment neither loses nor repeats an event of its agent.
//
// One atomic write of chat.json decides what has happened. That file has the position in the keeper's journal, all that
// the events up to there changed, and the lines that are about to be appended to the transcript. Only afterwards are the
// transcript and the pane's file written, and the keeper told that it may forget those events.
import type { Checkpoint } from './checkpoint';
import type { ChatStore } from './saved-chat';
import type { Transcript } from './transcript';

const SAVE_AFTER_MS = 500;

interface Parts {
  store: ChatStore;
  transcript: Transcript;
  /** Null while no agent runs. */
  checkpoint(): Checkpoint | null;
  /** Saves the pane, and notifies its listeners. */
  publish(): void;
  /** Everything up to the last `checkpoint` is saved. */
  confirm(): void;
}

export class Saver {
  private depth = 0;
  private isDue = false;
  private isPaneStale = false;
  private isStopped = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Parts) {}

  /** Nothing is saved or published until `change` has returned. */
  together<Outcome>(change: () => Outcome): Outcome {
    this.depth++;
    try {
      return change();
    } finally {
      if (--this.depth === 0 && this.isDue) this.save();
    }
  }

  /** With `pane`, the pane has changed too. */
  saveSoon({ pane = false } = {}): void {
    this.isPaneStale ||= pane;
    this.timer ??= setTimeout(() => this.save(), SAVE_AFTER_MS).unref();
  }

  save({ pane = false } = {}): void {
    this.isPaneStale ||= pane;
    this.isDue = this.depth > 0;
    if (this.isDue || this.isStopped) return;
    const isSaved = this.write();
    clearTimeout(this.timer);
    this.timer = undefined;
    const { isPaneStale } = this;
    this.isPaneStale = false;
    if (isSaved) this.parts.confirm();
    if (isPaneStale) this.parts.publish();
  }

  /** Saves for the last time. The chat's files may then belong to a reopened pane, or to the next app. */
  stop(): void {
    this.save();
    this.isStopped = true;
    this.parts.transcript.stopSaving();
  }

  private write(): boolean {
    const { store, transcript } = this.parts;
    const unwritten = transcript.unwritten();
    const checkpoint = this.parts.checkpoint();
    // If this fails, the store tells the user and keeps trying, with the transcript's lines too.
    if (!store.write({ checkpoint, unwritten })) return false;
    // Without an agent, no later save would drop the lines, and each start would have to check them.
    if (transcript.write() && !checkpoint && unwritten.length > 0) store.write({ checkpoint, unwritten: [] });
    return true;
  }
}
