// The copy of a stored file that outlasts a power cut. That takes a wait for the disk, so it is made in the background.
import { rmSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { codeOf } from '../../protocol/errors';
import { Queue } from './queue';

const RETRY_MS = 2000;

/** One at a time, so that a stalled disk holds one of Node's four threads for files, and not all. */
const turns = new Queue();

export const backupOf = (file: string): string => `${file}.bak`;

/** Resolves once every copy that was asked for has been made, or has failed. */
export const backupsMade = (): Promise<void> => turns.idle;

export class Backup {
  private readonly copy: string;
  private readonly draft: string;
  /** Null once it has been removed. */
  private latest: string | null = null;
  private isWaiting = false;
  private retry: NodeJS.Timeout | undefined;

  constructor(file: string) {
    this.copy = backupOf(file);
    this.draft = `${this.copy}.tmp`;
  }

  /** Of the texts that come while it waits for its turn, only the last is written. */
  keep(text: string): void {
    this.latest = text;
    this.takeTurn();
  }

  remove(): void {
    this.latest = null;
    for (const file of [this.draft, this.copy]) rmSync(file, { force: true });
  }

  private takeTurn(): void {
    clearTimeout(this.retry);
    if (this.isWaiting) return;
    this.isWaiting = true;
    void turns.run(async () => {
      this.isWaiting = false;
      if (this.latest === null) return;
      await this.write(this.latest).catch((error) => {
        // The file itself is saved, and the earlier copy stands. Without its folder, there is nothing to keep.
        if (codeOf(error) !== 'ENOENT') this.retry = setTimeout(() => this.takeTurn(), RETRY_MS).unref();
      });
      if (this.latest === null) this.remove();
    });
  }

  private async write(text: string): Promise<void> {
    const draft = await open(this.draft, 'w', 0o600);
    try {
      await draft.writeFile(text);
      await draft.sync();
    } finally {
      await draft.close();
    }
    await rename(this.draft, this.copy);
  }
}
