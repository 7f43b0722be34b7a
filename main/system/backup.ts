// The `.bak` copy of a stored file. It is flushed to survive a power cut, which is slow, so it is written in the background.
import { rmSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { codeOf } from '../../protocol/errors';
import { Queue } from './queue';

const RETRY_MS = 2000;

/** Backups are written one at a time, so that a stalled disk blocks only one of Node's four file threads. */
const writes = new Queue();

export const backupOf = (file: string): string => `${file}.bak`;

/** Resolves once every copy that was asked for has been made, or has failed. */
export const backupsMade = (): Promise<void> => writes.idle;

export class Backup {
  private readonly copy: string;
  private readonly tempFile: string;
  /** The text to write. Null once the backup has been removed. */
  private latest: string | null = null;
  private isQueued = false;
  private retry: NodeJS.Timeout | undefined;

  constructor(file: string) {
    this.copy = backupOf(file);
    this.tempFile = `${this.copy}.tmp`;
  }

  /** Queues a write. If more texts arrive before it starts, only the last is written. */
  keep(text: string): void {
    this.latest = text;
    this.queueWrite();
  }

  remove(): void {
    this.latest = null;
    for (const file of [this.tempFile, this.copy]) rmSync(file, { force: true });
  }

  private queueWrite(): void {
    clearTimeout(this.retry);
    if (this.isQueued) return;
    this.isQueued = true;
    void writes.run(async () => {
      this.isQueued = false;
      if (this.latest === null) return;
      await this.write(this.latest).catch((error) => {
        // The file itself is saved and the earlier backup is intact, so just retry, unless the folder has been deleted.
        if (codeOf(error) !== 'ENOENT') this.retry = setTimeout(() => this.queueWrite(), RETRY_MS).unref();
      });
      if (this.latest === null) this.remove();
    });
  }

  private async write(text: string): Promise<void> {
    const handle = await open(this.tempFile, 'w', 0o600);
    try {
      await handle.writeFile(text);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(this.tempFile, this.copy);
  }
}
