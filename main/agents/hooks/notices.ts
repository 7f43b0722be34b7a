// What an install or uninstall did, in the same words for the window and the command line.
import path from 'node:path';
import type { InstallNotice } from '../shared/install/types';
import type { FileChange } from './file-change';
import type { HookChange } from './installer';

const MAX_FILES_NAMED = 3;
const WORDING = {
  installed: { done: 'Added', planned: 'Would add', place: 'to' },
  updated: { done: 'Updated', planned: 'Would update', place: 'in' },
  removed: { done: 'Removed', planned: 'Would remove', place: 'from' },
};

export const listOf = (items: string[], type: Intl.ListFormatType = 'conjunction'): string =>
  new Intl.ListFormat('en-GB', { type }).format(items);

function backupsOf(files: FileChange[]): string {
  const [first, second] = files.flatMap(({ backup }) => backup ?? []);
  if (!first) return '';
  return second ? ` (backups in ${path.dirname(first)})` : ` (backup: ${first})`;
}

/** Names the changed files. A folder with many of them, such as a plugin's, is named instead of its files. */
function placesOf(files: FileChange[]): string {
  const places = files.map((change) => {
    const folder = path.dirname(change.file);
    const siblings = files.filter(({ file }) => path.dirname(file) === folder);
    return siblings.length > MAX_FILES_NAMED ? `${siblings.length} files in ${folder}` : change.file;
  });
  return listOf([...new Set(places)]) + backupsOf(files);
}

/** Empty when nothing changed and nothing is wrong. */
export function noticesOf(
  { action, label, files, problem, advice }: HookChange,
  { dryRun = false } = {},
): InstallNotice[] {
  const notices: InstallNotice[] = [];
  if (action !== 'unchanged') {
    const { done, planned, place } = WORDING[action];
    const text = `${dryRun ? planned : done} Codemux's hooks for ${label} ${place} ${placesOf(files)}.`;
    notices.push({ level: 'info', text });
  }
  if (problem) notices.push({ level: 'error', text: `${problem}.` });
  else if (advice) notices.push({ level: 'info', text: advice });
  return notices;
}
