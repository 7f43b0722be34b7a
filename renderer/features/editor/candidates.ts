// Lists the substrings around the pointer that could be a file's path. A path may hold spaces, brackets and
// punctuation, so only the file system can tell which substring is one. The core picks the longest that exists.
import { MAX_LINK_CANDIDATES } from '../../../protocol/limits';

export interface Reference {
  path: string;
  line?: number;
  column?: number;
}

/** `start` and `end` are offsets in the text, and include any line number. */
export type Candidate = Reference & { start: number; end: number };

const MAX_PATH_CHARS = 1000;
/** How many places on each side of the pointer are tried as the path's start or end. */
const MAX_EDGES = Math.sqrt(MAX_LINK_CANDIDATES);

/** Chinese and Japanese put no spaces around a path. */
const UNSPACED = '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}]';
/** Spaces, quotes and separators, and all punctuation and symbols beyond ASCII, such as a box's edges. */
const SEPARATOR = '[\\s"\'`<>|*,;:=]|(?![ -~])[\\p{P}\\p{S}]';
const STARTS = new RegExp(`(?<=${SEPARATOR}|[(\\[{@])(?=\\S)|(?<=${UNSPACED})(?=[!-~])`, 'gu');
const ENDS = new RegExp(`(?<=\\S)(?=${SEPARATOR}|[()\\]}#!?]|\\.(?![\\w/]))|(?<=[!-~])(?=${UNSPACED})`, 'gu');

/** `:12:3`, `:12-20`, TypeScript's `(12,3)`, GitHub's `#L12C3`, and Python's `", line 12`. */
const POSITION =
  /^(?::(\d{1,9})(?::(\d{1,9})|-\d+)?|\((\d{1,9})(?:, ?(\d{1,9}))?\)|#L?(\d{1,9})(?:C(\d{1,9}))?(?:-L?\d+)?|", line (\d{1,9}))/;

/** The line and column at the start of `text`, and how many characters they take. */
function positionIn(text: string): Omit<Reference, 'path'> & { length: number } {
  const [written = '', ...groups] = text.match(POSITION) ?? [];
  const [line, column] = groups.filter(Boolean).map((digits) => Math.max(1, Number(digits)));
  return { line, column, length: written.length };
}

/** `joints` are the offsets at which rows were joined. A path may start or end there, or run across. */
export function candidatesAt(text: string, offset: number, joints: number[] = []): Candidate[] {
  const from = Math.max(0, offset - MAX_PATH_CHARS, text.lastIndexOf('\n', offset) + 1);
  const [near = ''] = text.slice(from, offset + MAX_PATH_CHARS).split('\n', 1);
  const edges = (pattern: RegExp, outermost: number) =>
    [...new Set([outermost, ...joints, ...[...near.matchAll(pattern)].map(({ index }) => from + index)])].sort(
      (a, b) => a - b,
    );
  const starts = edges(STARTS, from).filter((start) => start <= offset);
  const ends = edges(ENDS, from + near.length)
    .map((end) => ({ pathEnd: end, ...positionIn(text.slice(end, end + 40)) }))
    .filter(({ pathEnd, length }) => pathEnd + length > offset);
  return starts
    .slice(-MAX_EDGES)
    .flatMap((start) =>
      ends.slice(0, MAX_EDGES).map(({ pathEnd, length, ...position }) => ({
        path: text.slice(start, pathEnd),
        ...position,
        start,
        end: pathEnd + length,
      })),
    )
    .filter(({ path }) => /^\S(.*\S)?$/.test(path) && /[\p{L}\p{N}]/u.test(path))
    .sort((a, b) => b.path.length - a.path.length);
}

function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** What a link's address may refer to. The address is a `file://` one, or a path as Markdown links write it. */
export function referencesIn(address: string): Reference[] {
  const asPath = (text: string) => (/^file:/i.test(text) ? text : decoded(text));
  const at = address.search(/(:\d+(:\d+|-\d+)?|#[LC\d-]+)$/);
  const { line, column } = positionIn(address.slice(at));
  const withPosition = at > 0 && line ? [{ path: asPath(address.slice(0, at)), line, column }] : [];
  return [...withPosition, { path: asPath(address) }].filter(({ path }) => path && path.length <= MAX_PATH_CHARS);
}
