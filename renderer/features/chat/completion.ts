// Finds the word at the caret that the composer can complete, and the commands that fit it.
import type { SlashCommand } from '../../../protocol/chat';
import { MAX_FILE_QUERY_CHARS } from '../../../protocol/limits';
import { mentionOf } from '../../../protocol/prompt-syntax';

/** The word that is being typed, from its `/` or `@` on. `query` is the part between that sign and the caret. */
export interface Word {
  kind: 'command' | 'file';
  start: number;
  end: number;
  query: string;
}

export interface Suggestion {
  /** Replaces the word. */
  text: string;
  label: string;
  hint: string;
  description: string;
  /** The user goes on typing inside it, so no space follows. */
  isFolder?: boolean;
}

export function wordAt(text: string, caret: number): Word | null {
  // Only the end is searched, since a pasted prompt can be long.
  const before = text.slice(Math.max(0, caret - MAX_FILE_QUERY_CHARS), caret);
  const [typed, quoted, bare] = /(?<!\S)(?:@"([^"\n]*)|[@/]((?!")\S*))$/.exec(before) ?? [];
  if (!typed) return null;
  const start = caret - typed.length;
  const rest = (quoted === undefined ? /^\S*/ : /^[^"\n]*"|^/).exec(text.slice(caret))?.[0] ?? '';
  const word = { start, end: caret + rest.length, query: quoted ?? bare ?? '' };
  if (typed.startsWith('@')) return /\S/.test(text.charAt(start - 1)) ? null : { kind: 'file', ...word };
  return start === 0 && !word.query.includes('/') ? { kind: 'command', ...word } : null;
}

/** The commands whose name contains the query: an exact match, then those that start with it, then the others. */
export function commandSuggestions(commands: SlashCommand[], query: string): Suggestion[] {
  const wanted = query.toLowerCase();
  const rankOf = (name: string) => (name === wanted ? 0 : name.startsWith(wanted) ? 1 : 2);
  return commands
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => rankOf(a.name.toLowerCase()) - rankOf(b.name.toLowerCase()) || a.name.localeCompare(b.name))
    .map(({ name, hint, description }) => ({ text: `/${name}`, label: `/${name}`, hint, description }));
}

export function fileSuggestion(path: string): Suggestion {
  const label = /[^/]+\/?$/.exec(path)?.[0] ?? path;
  return {
    text: mentionOf(path),
    label,
    hint: '',
    description: path.slice(0, -label.length),
    isFolder: path.endsWith('/'),
  };
}
