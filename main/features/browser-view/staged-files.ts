// Files on their way from a window to a page. They come in parts, since the window may be on another machine.
import { CodemuxError } from '../../../protocol/errors';
import { MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE } from '../../../protocol/limits';
import type { Params } from '../../../protocol/methods';

export interface StagedFile {
  name: string;
  mimeType: string;
  /** Each in base64. */
  parts: string[];
}

export class StagedFiles {
  private files: StagedFile[] = [];
  private bytes = 0;

  add({ index, offset, name, mime_type, data }: Params<'browser_view.stage'>): void {
    // An upload that was cut off must not join the next one.
    if (index === 0 && offset === 0) this.take();
    if (offset === 0) this.files.push({ name, mimeType: mime_type, parts: [] });
    const file = this.files[index];
    if (!file) throw new CodemuxError('invalid_request', 'the parts of the files must come in order');
    file.parts.push(data);
    this.bytes += Buffer.byteLength(data, 'base64');
    if (this.bytes <= MAX_UPLOAD_BYTES) return;
    this.take();
    throw new CodemuxError('limit', UPLOAD_TOO_LARGE);
  }

  take(): StagedFile[] {
    const { files } = this;
    this.files = [];
    this.bytes = 0;
    return files;
  }
}
