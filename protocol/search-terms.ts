// How a search of the history matches text. The core finds messages with it, and the window highlights them.
import { folded, oneLine } from './text';

export const MAX_QUERY_CHARS = 500;
export const DEFAULT_HITS = 50;
export const MAX_HITS = 1000;

/** Text as the history compares it, on one line. Lower case has a second sigma, for the end of a word. */
export const searchable = (text: string): string =>
  folded(text)
    .replace(/\s\s+|[^\S ]/g, ' ')
    .replaceAll('ς', 'σ');

/** What a message must all contain: each word of the query, and each phrase in double quotes. */
export const termsOf = (query: string): string[] =>
  [...searchable(query).matchAll(/"([^"]+)"(?!\S)|\S+/g)]
    .map(([word, phrase]) => phrase ?? word)
    .filter((term) => term.trim());

/** Where the terms occur in the text, as `[start, end]`, in order and without overlaps. */
export function matchesIn(text: string, terms: string[]): [number, number][] {
  if (terms.length === 0) return [];
  // Folding changes the length of some characters, so each folded character keeps its place in the text.
  let plain = '';
  const places: number[] = [];
  for (const { 0: part, 1: ascii, index } of text.matchAll(/([!-~]+)|\s+|./gsu)) {
    const piece = searchable(part);
    plain += piece;
    for (let step = 0; step < piece.length; step++) places.push(ascii ? index + step : index);
  }
  const escaped = [...terms].sort((a, b) => b.length - a.length).map((term) => term.replace(/[$(-+.?[-^{-}]/g, '\\$&'));
  return [...plain.matchAll(new RegExp(escaped.join('|'), 'g'))].map(({ 0: match, index }) => [
    places[index] ?? 0,
    places[index + match.length] ?? text.length,
  ]);
}

/** One line of at most `chars` characters, which begins shortly before the first match. */
export function excerptOf(text: string, terms: string[], chars: number): string {
  const line = text.split('\n').find((one) => terms.some((term) => searchable(one).includes(term)));
  const lineStart = line ? text.indexOf(line) : 0;
  const match = lineStart + (matchesIn(line ?? text, terms)[0]?.[0] ?? 0);
  const lead = Math.floor(chars / 3);
  if (match <= lead || text.length <= chars) return oneLine(text, chars);
  const before = text.slice(match - lead, match).replace(/^[\udc00-\udfff]|^\S*\s/, '');
  return oneLine(`…${before}${text.slice(match)}`, chars);
}
