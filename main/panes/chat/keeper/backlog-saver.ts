// Keeps a run's backlog file up to date while no app follows the run.
import { rmSync } from 'node:fs';
import type { Backlog } from '../../chat-keepers/wire';
import { writeBacklog } from '../backlog-file';
import type { Journal } from './journal';

const SAVE_AFTER_MS = 1000;
/** Each save writes the whole file, so a long backlog is saved less often. */
const MAX_CHARS_PER_MS = 200;

interface Source {
  readonly id: string;
  readonly journal: Journal;
  backlog(): Backlog;
}

export class BacklogSaver {
  /** The state of the journal that is in the file. Null while there is no file. */
  private written: Pick<Journal, 'revision' | 'lastSeq'> | null = null;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly file: string,
    private readonly run: Source,
  ) {}

  saveSoon(): void {
    this.timer ??= setTimeout(() => this.save(), Math.max(SAVE_AFTER_MS, this.run.journal.chars / MAX_CHARS_PER_MS));
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** Returns whether the file now has every entry that the app has not saved. */
  save(): boolean {
    this.cancel();
    const { revision, lastSeq, forgotten } = this.run.journal;
    if (lastSeq <= forgotten || revision === this.written?.revision) return true;
    try {
      writeBacklog(this.file, this.run.id, this.run.backlog());
      this.written = { revision, lastSeq };
      return true;
    } catch (error) {
      console.error(new Date().toISOString(), error);
      return false;
    }
  }

  /** Removes the file once the app has saved all that is in it. */
  removeIfForgotten(): void {
    if (!this.written || this.written.lastSeq > this.run.journal.forgotten) return;
    this.written = null;
    rmSync(this.file, { force: true });
  }
}
