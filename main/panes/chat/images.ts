// The images of a chat's prompts: one file each, named by Codemux.
import { appendFileSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import type { ChatImage } from '../../../protocol/chat';
import { CodemuxError } from '../../../protocol/errors';
import { IMAGE_TYPES, MAX_IMAGE_BYTES } from '../../../protocol/limits';
import type { DriverPrompt } from '../../agents/shared/chat/driver';
import { ensurePrivateFolder } from '../../system/home';
import { newId } from '../../system/ids';
import { saveFailure } from '../../system/store';

/** The first bytes of each image format, in hexadecimal. */
const SIGNATURES: Record<ChatImage['type'], RegExp> = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};
const SIGNATURE_BYTES = 12;
const IMAGE_ID = /^[0-9a-f]+\.(png|jpeg|gif|webp)$/;

const extensionOf = (type: ChatImage['type']) => `.${type.replace('image/', '')}`;

export class Images {
  constructor(private readonly folder: string) {}

  /**
   * Appends to the image whose id is `continued`, or else begins a new image. Its type is that of its bytes, because
   * the `claimed` type often comes from a file's name.
   */
  store(claimed: ChatImage['type'], base64: string, continued?: string): ChatImage {
    const bytes = Buffer.from(base64, 'base64');
    const start = bytes.toString('hex', 0, SIGNATURE_BYTES);
    const type = IMAGE_TYPES.find((one) =>
      continued ? continued.endsWith(extensionOf(one)) : SIGNATURES[one].test(start),
    );
    if (!type) throw new CodemuxError('invalid_request', `this is not an image of the type ${claimed}`);
    const id = continued ?? newId() + extensionOf(type);
    const file = continued ? this.fileOf(id, type) : path.join(this.folder, id);
    if ((continued ? statSync(file).size : 0) + bytes.length > MAX_IMAGE_BYTES) {
      rmSync(file, { force: true });
      throw new CodemuxError('limit', 'the image is larger than 5 MiB, which is the limit; make it smaller');
    }
    try {
      ensurePrivateFolder(this.folder);
      appendFileSync(file, bytes, { mode: 0o600 });
    } catch (error) {
      throw saveFailure(file, error);
    }
    return { id, type };
  }

  base64Of(id: string): string {
    return readFileSync(this.fileOf(id), 'base64');
  }

  /** Throws unless all of these images are stored. */
  check(images: ChatImage[]): void {
    for (const { id, type } of images) this.fileOf(id, type);
  }

  load(images: ChatImage[]): DriverPrompt['images'] {
    return images.map(({ id, type }) => ({ type, data: this.base64Of(id), file: this.fileOf(id) }));
  }

  private fileOf(id: string, type?: ChatImage['type']): string {
    const file = path.join(this.folder, id);
    const isNamed = IMAGE_ID.test(id) && (!type || id.endsWith(extensionOf(type)));
    if (isNamed && statSync(file, { throwIfNoEntry: false })) return file;
    throw new CodemuxError('not_found', `this chat has no image ${id}; attach it again`);
  }
}
