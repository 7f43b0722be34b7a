import { MAX_DETAIL_CHARS, MAX_TITLE_CHARS } from './limits';

// This includes text direction overrides: they can make a command read as another.
const UNPRINTABLE = /[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+/g;
// A lone surrogate, as left by cutting an emoji in half. Strict parsers, such as those that read the bus, refuse a
// whole file for it.
const HALF_CHARACTER = /[\ud800-\udfff]/gu;

/** Outside text as one printable line of at most `max` characters, with an ellipsis where it was cut. */
export function oneLine(text: string, max: number): string {
  return cutTo(text.replace(UNPRINTABLE, ' ').replace(HALF_CHARACTER, '\ufffd').trim(), max);
}

const cutTo = (text: string, max: number): string =>
  text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;

export const asTitle = (text: string): string => oneLine(text, MAX_TITLE_CHARS);
export const asDetail = (text: string): string => oneLine(text, MAX_DETAIL_CHARS);

/** As `asDetail`, but keeps the lines and their indentation. */
export function asParagraphs(text: string): string {
  const lines = text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => ' '.repeat(line.search(/\S|^\s*$/)) + asDetail(line));
  return cutTo(lines.join('\n').replace(/\n{3,}/g, '\n\n'), MAX_DETAIL_CHARS);
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** `12s`, `16m`, `3h`, `2d`. */
export function shortDuration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)}h`;
  return `${Math.floor(seconds / 86_400)}d`;
}

/** One word for a POSIX shell, quoted only where it needs to be. */
export const shellQuote = (word: string): string =>
  /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

// Joiners and the selectors of an emoji's style stay, since emoji and several scripts need them.
const INVISIBLE = /(?!\r\n|[\t\n]|\u200c|\u200d|\ufe0e|\ufe0f)[\p{Cc}\p{Default_Ignorable_Code_Point}\u2028\u2029]/gu;

/** Outside text with its lines kept, and with each character that would hide or reorder others written as `‹U+202E›`. */
export const spelledOut = (text: string): string =>
  text.replace(INVISIBLE, (hidden) => `‹U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}›`);

/** Text as a search compares it, without case and accents: `Résumé` as `resume`. */
export const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
