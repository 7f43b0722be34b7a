// A file that belongs entirely to Codemux. One line holds a checksum of the rest, so any version of Codemux can tell
// whether it was edited.
import path from 'node:path';
import { fingerprint } from '../backups';
import type { Edit } from './edit';

const FORMAT = 1;
const STAMP = /^(?:#|\/\/| {2}"description":) "?codemux format (\d+), checksum (\w+)(?:",)?\n/m;

export type OwnedState = 'current' | 'missing' | 'outdated' | 'edited' | 'newer';

export function stamped(file: string, content: string): string {
  const stamp = `codemux format ${FORMAT}, checksum ${fingerprint(content)}`;
  const type = path.extname(file);
  if (type === '.json') return content.replace('\n', `\n  "description": "${stamp}",\n`);
  // In Markdown the stamp goes in the front matter, which the model never reads.
  if (type === '.md') return content.replace('\n---\n', `\n# ${stamp}\n---\n`);
  return `${content}${type === '.js' ? '//' : '#'} ${stamp}\n`;
}

export function ownedState(text: string, current: string): OwnedState {
  if (text === current) return 'current';
  if (text.trim() === '') return 'missing';
  // Git and editors may add a byte-order mark or change line endings, which does not count as an edit.
  const plain = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const stamp = STAMP.exec(plain);
  if (!stamp || stamp[2] !== fingerprint(plain.replace(STAMP, ''))) return 'edited';
  return Number(stamp[1]) > FORMAT ? 'newer' : 'outdated';
}

export const PROTECTIONS: Partial<Record<OwnedState, string>> = {
  edited: 'was edited',
  newer: 'is from a newer Codemux',
};

export function ownedFile(file: string, content: string): Edit {
  const current = stamped(file, content);
  return {
    file,
    isIn: (text) => ownedState(text, current) !== 'missing',
    add: () => current,
    remove: () => null,
    protection: (text) => PROTECTIONS[ownedState(text, current)] ?? null,
  };
}
