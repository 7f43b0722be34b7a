// A JSON file that Codemux alone writes: versioned, replaced atomically, and kept twice so that damage loses nothing.
import { rmSync } from 'node:fs';
import * as z from 'zod';
import { CodemuxError, messageOf } from '../../protocol/errors';
import { Backup, backupOf } from './backup';
import { readIfPresent, setAside, writeAtomically } from './files';
import type { Notices } from './notices';
import { forgetFailedSave, noteFailedSave, SaveError } from './unsaved';

const RETRY_MS = 2000;
const versioned = z.object({ version: z.int() });

export function refuseNewer(file: string, content: unknown, version: number): void {
  const found = versioned.safeParse(content).data?.version ?? version;
  if (found <= version) return;
  throw new CodemuxError(
    'storage',
    `${file} was written by a newer Codemux (format ${found}, and this one reads ${version}); update Codemux, or move the file away`,
  );
}

export const saveFailure = (file: string, cause: unknown): SaveError => new SaveError(file, cause);

export class Store<Content extends object> {
  private readonly backup: Backup;
  private written: string | null = null;
  /** The file could not be read, so it must not be overwritten. */
  private unreadable = false;
  private retry: { timer: NodeJS.Timeout; noticeText: string } | null = null;

  constructor(
    private readonly file: string,
    private readonly version: number,
    private readonly schema: z.ZodType<Content>,
    private readonly notices: Notices,
  ) {
    this.backup = new Backup(file);
  }

  /** Null when nothing is stored. Throws for a file from a newer version, which is left as it is. */
  load(): Content | null {
    const damagedFiles: string[] = [];
    const content = this.read(this.file, damagedFiles) ?? this.read(backupOf(this.file), damagedFiles);
    if (damagedFiles.length === 0) return content;
    const outcome = content ? 'Its last good copy is in use' : 'There was no good copy to use';
    this.notices.add('error', `${this.file} was damaged, and has been set aside as ${damagedFiles[0]}. ${outcome}.`);
    if (content) this.keep(content);
    return content;
  }

  /** Like `load`, but shows a notice instead of throwing. For a file that the app can run without. */
  loadIfReadable(): Content | null {
    try {
      return this.load();
    } catch (error) {
      this.unreadable = true;
      this.notices.add('error', messageOf(error));
      return null;
    }
  }

  /** Throws on failure. On return the file survives a crash of the app; the backup, for a power cut, follows shortly. */
  save(content: Content): void {
    const text = `${JSON.stringify({ version: this.version, ...content }, null, 2)}\n`;
    if (!this.isAlreadySaved(text)) {
      try {
        writeAtomically(this.file, text, 0o600, { durable: false });
      } catch (error) {
        throw saveFailure(this.file, error);
      }
      this.backup.keep(text);
    }
    this.written = text;
    this.stopRetrying();
  }

  /** Saves now if it can. Otherwise it tells the user, and keeps trying. Returns whether it has saved. */
  keep(content: Content): boolean {
    if (this.unreadable) return false;
    try {
      this.save(content);
      return true;
    } catch (error) {
      clearTimeout(this.retry?.timer);
      if (!this.retry) this.notices.add('error', messageOf(error));
      const retry = () => this.keep(content);
      noteFailedSave(this, error, retry);
      const timer = setTimeout(retry, RETRY_MS).unref();
      this.retry = { timer, noticeText: this.retry?.noticeText ?? messageOf(error) };
      return false;
    }
  }

  remove(): void {
    this.stopRetrying();
    if (this.unreadable) return;
    this.backup.remove();
    rmSync(this.file, { force: true });
  }

  /** Whether the file already has this text. Start-up saves every pane, and this skips the many that are unchanged. */
  private isAlreadySaved(text: string): boolean {
    if (this.written !== null) return text === this.written;
    try {
      return [this.file, backupOf(this.file)].every((copy) => readIfPresent(copy) === text);
    } catch {
      return false;
    }
  }

  private stopRetrying(): void {
    const { retry } = this;
    if (!retry) return;
    this.retry = null;
    forgetFailedSave(this);
    clearTimeout(retry.timer);
    this.notices.dismiss(({ text }) => text === retry.noticeText);
  }

  private read(file: string, damagedFiles: string[]): Content | null {
    const text = readIfPresent(file);
    if (text === null) return null;
    try {
      const content: unknown = JSON.parse(text.replace(/^\ufeff/, ''));
      refuseNewer(file, content, this.version);
      return this.schema.parse(content);
    } catch (error) {
      if (error instanceof CodemuxError) throw error;
      damagedFiles.push(setAside(file));
      return null;
    }
  }
}
