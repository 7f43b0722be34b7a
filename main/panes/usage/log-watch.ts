// Runs a read of a log whenever the file changes, one read at a time.
import { type FSWatcher, watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** The pause after each read, so that a log that grows all the time is read only a few times a second. */
const PAUSE_MS = 200;

export class LogWatch {
  private watcher: FSWatcher | null = null;
  private isReading = false;
  private isDue = false;
  private readonly closing = new AbortController();

  constructor(
    private readonly file: string,
    private readonly read: (signal: AbortSignal) => Promise<void>,
  ) {}

  /** Call this after any event of the agent. A file cannot be watched until it exists, or if no watches are left. */
  check(): void {
    if (!this.watcher) void this.readSoon();
  }

  close(): void {
    this.closing.abort();
    this.unwatch();
  }

  private async readSoon(): Promise<void> {
    this.isDue = true;
    if (this.isReading) return;
    this.isReading = true;
    const { signal } = this.closing;
    while (this.isDue && !signal.aborted) {
      this.isDue = false;
      this.watcher ??= this.watch();
      // The agent may move or delete its file at any time. The figures then stay as they were.
      await this.read(signal).catch(() => {});
      await sleep(PAUSE_MS, null, { ref: false });
    }
    this.isReading = false;
  }

  private watch(): FSWatcher | null {
    try {
      return watch(this.file, { persistent: false }, (event) => {
        // A watch stays with a file that is replaced, so the new file needs a new watch.
        if (event === 'rename') this.unwatch();
        void this.readSoon();
      }).on('error', () => this.unwatch());
    } catch {
      return null;
    }
  }

  private unwatch(): void {
    this.watcher?.close();
    this.watcher = null;
  }
}
