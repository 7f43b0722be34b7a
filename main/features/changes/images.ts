// Reads both sides of a changed image. For a file in Git LFS it reads the local copy, and downloads nothing.
import { createHash } from 'node:crypto';
import path from 'node:path';
import type { FileChange, ImageSide } from '../../../protocol/changes';
import { imageTypeOf, MAX_SHOWN_IMAGE_BYTES } from '../../../protocol/changes-files';
import { CodemuxError } from '../../../protocol/errors';
import type { Repository } from '../../git/repository';
import { type Content, contentOf, contentOnDisk } from './content';

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([0-9a-f]{64})\nsize (\d+)\n/;
const MAX_POINTER_BYTES = 1024;

async function lfsObject(repository: Repository, id: string): Promise<Content | null> {
  const storage = await repository.text('config', '--default', 'lfs', 'lfs.storage');
  return contentOnDisk(
    path.resolve(repository.folders.commonFolder, storage, 'objects', id.slice(0, 2), id.slice(2, 4), id),
  );
}

/** Git LFS stores a version only when it is staged. Until then, the file on disk is its only copy. */
async function unstagedObject(repository: Repository, name: string, id: string): Promise<Buffer | undefined> {
  const data = await (await contentOf(repository, name))?.read(MAX_SHOWN_IMAGE_BYTES);
  return data && createHash('sha256').update(data).digest('hex') === id ? data : undefined;
}

const shown = (data: Buffer): ImageSide => ({ bytes: data.length, data: data.toString('base64') });

async function sideOf(repository: Repository, name: string, tree?: string): Promise<ImageSide | null> {
  const content = await contentOf(repository, name, tree);
  if (!content) return null;
  if (content.size > MAX_SHOWN_IMAGE_BYTES) return { bytes: content.size, problem: 'too_large' };
  const data = await content.read(MAX_SHOWN_IMAGE_BYTES);
  const [, id, size] = data.toString('latin1', 0, MAX_POINTER_BYTES).match(LFS_POINTER) ?? [];
  if (!id) return shown(data);
  const bytes = Number(size);
  if (bytes > MAX_SHOWN_IMAGE_BYTES) return { bytes, problem: 'too_large' };
  const stored = await lfsObject(repository, id);
  const image = await (stored ? stored.read(MAX_SHOWN_IMAGE_BYTES) : unstagedObject(repository, name, id));
  return image ? shown(image) : { bytes, problem: 'not_fetched' };
}

/** Compares `base` with the tree `end`, or without one, with the file on disk. */
export async function readImages(repository: Repository, base: string, file: FileChange, end?: string) {
  if (!imageTypeOf(file.path)) throw new CodemuxError('refused', `${file.path} does not have the name of an image`);
  const [before, after] = await Promise.all([
    file.change === 'added' ? null : sideOf(repository, file.previous ?? file.path, base),
    file.change === 'deleted' ? null : sideOf(repository, file.path, end),
  ]);
  return { before, after };
}
