// Uploads and downloads a chat's images, which are drawn on canvases.

import type { ChatImage } from '../../../protocol/chat';
import { IMAGE_TYPES, MAX_IMAGE_BYTES, UPLOAD_PART_CHARS } from '../../../protocol/limits';
import { asTitle } from '../../../protocol/text';
import { base64Of, blobOf } from '../../ui/base64';
import { fileSize } from '../../ui/text';
import type { Machine } from '../machine/machine';

/** Rejects with a message that can be shown to the user. */
export async function upload(machine: Machine, pane_id: string, file: File): Promise<ChatImage> {
  const name = asTitle(file.name) || 'That file';
  const type = IMAGE_TYPES.find((known) => known === file.type);
  if (!type) throw new Error(`${name} is not a PNG, JPEG, GIF or WebP image.`);
  if (file.size > MAX_IMAGE_BYTES) {
    throw new Error(`${name} is ${fileSize(file.size)}, and the limit is ${fileSize(MAX_IMAGE_BYTES)}.`);
  }
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (!bitmap) throw new Error(`${name} cannot be read as an image.`);
  bitmap.close();

  const data = await base64Of(file);
  let image: ChatImage | undefined;
  for (let start = 0; !image || start < data.length; start += UPLOAD_PART_CHARS) {
    const part = data.slice(start, start + UPLOAD_PART_CHARS);
    image = await machine.client.call('chat.upload', { pane_id, type, image_id: image?.id, data: part });
  }
  return image;
}

export async function download(machine: Machine, pane_id: string, { id, type }: ChatImage): Promise<ImageBitmap> {
  const { data } = await machine.client.call('chat.image', { pane_id, image_id: id });
  return createImageBitmap(blobOf(data, type));
}

export async function imagesOnClipboard(): Promise<File[]> {
  const items = (await navigator.clipboard.read()).filter(({ types }) => types.includes('image/png'));
  const blobs = await Promise.all(items.map((item) => item.getType('image/png')));
  return blobs.map((blob) => new File([blob], 'The pasted image', { type: blob.type }));
}
