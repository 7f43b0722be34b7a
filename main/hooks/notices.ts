// What an install or uninstall did, in the same words for the window and the command line.
import type { HookChange } from './installer';
import type { Notice } from './types';

const WORDING = {
  installed: { done: 'Added', planned: 'Would add', place: 'to' },
  updated: { done: 'Updated', planned: 'Would update', place: 'in' },
  removed: { done: 'Removed', planned: 'Would remove', place: 'from' },
};

/** Empty when nothing changed and nothing is wrong. */
export function noticesOf({ action, label, file, backup, problem }: HookChange, { dryRun = false } = {}): Notice[] {
  const notices: Notice[] = [];
  if (action !== 'unchanged') {
    const { done, planned, place } = WORDING[action];
    const sentence = `${dryRun ? planned : done} Codemux's hooks for ${label} ${place} ${file}`;
    notices.push({ level: 'info', text: backup ? `${sentence} (backup: ${backup}).` : `${sentence}.` });
  }
  if (problem) notices.push({ level: 'error', text: `${problem}.` });
  return notices;
}
