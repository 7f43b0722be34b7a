import path from 'node:path';
import { mentionedIn } from '../../../protocol/prompt-syntax';
import { isFile } from '../../system/files';

const MAX_FILES = 50;

/** The files in `folder` that a prompt mentions, as absolute paths. Any other mention stays text. */
export function mentionedFiles(text: string, folder: string): string[] {
  const files = new Set(mentionedIn(text).map((name) => path.resolve(folder, name)));
  return [...files].filter((file) => file.startsWith(path.join(folder, path.sep)) && isFile(file)).slice(0, MAX_FILES);
}
