// Edits JSON as text, so that every byte outside the edit stays. jsonc-parser's own `modify` reformats the lines
// around an edit and drops the comments beside a removed item, so only its parser is used.
import { type Node, type ParseError, parseTree, visit } from 'jsonc-parser';
import { syntaxFault } from '../../../../system/jsonc';
import { ConfigError, LINE_END, lineEndOf } from './edit';

interface Span {
  start: number;
  end: number;
}

export interface JsonDocument {
  text: string;
  /** Undefined when there is only space and comments. */
  root: Node | undefined;
  comments: Span[];
  commas: number[];
}

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

const endOf = (node: Node) => node.offset + node.length;
const splice = (text: string, { start, end }: Span, insert = '') => text.slice(0, start) + insert + text.slice(end);
const at = (offset: number): Span => ({ start: offset, end: offset });

/** Accepts comments, trailing commas and a byte-order mark. */
export function parseDocument(text: string): JsonDocument {
  // Replace a byte-order mark with a space, which keeps the offsets.
  const source = text.replace(/^\uFEFF/, ' ');
  const errors: ParseError[] = [];
  const document: JsonDocument = { text, root: parseTree(source, errors, LENIENT), comments: [], commas: [] };
  if (errors[0]) throw new ConfigError(text, errors[0].offset, `not valid JSON (${syntaxFault(text, errors[0])})`);
  visit(
    source,
    {
      onComment: (start, length) => void document.comments.push({ start, end: start + length }),
      onSeparator: (character, offset) => void (character === ',' && document.commas.push(offset)),
    },
    LENIENT,
  );
  return document;
}

export const holdsComment = ({ comments }: JsonDocument, node: Node): boolean =>
  comments.some(({ start }) => start > node.offset && start < endOf(node));

/** An object's keys, each with its value. */
export const membersOf = (object: Node): [string, Node][] =>
  (object.children ?? []).flatMap(({ children: [key, value] = [] }) => (key && value ? [[key.value, value]] : []));

/** The comma between an item and whatever comes next in its container. */
function commaAfter({ commas }: JsonDocument, item: Node, container: Node): number | undefined {
  const next = container.children?.find((sibling) => sibling.offset > item.offset);
  return commas.find((offset) => offset >= endOf(item) && offset < (next?.offset ?? endOf(container)));
}

function indentAt(text: string, offset: number): string {
  const line = text.slice(0, offset).split(LINE_END).at(-1);
  return line?.match(/^[ \t]*/)?.[0] ?? '';
}

const indentStepOf = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const spansLines = (text: string, node: Node) => LINE_END.test(text.slice(node.offset, endOf(node)));

/** Formats a value as JSON, on one line if `indent` is null. */
function render(text: string, value: unknown, indent: string | null): string {
  if (indent === null) return JSON.stringify(value);
  return JSON.stringify(value, null, indentStepOf(text)).replaceAll('\n', lineEndOf(text) + indent);
}

/** Adds a last item to an array or, with a key, to an object, laid out like its surroundings. */
export function append(document: JsonDocument, container: Node, value: unknown, key?: string): string {
  const { text, root = container } = document;
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const contentEnd = Math.max(
    text.slice(0, close).trimEnd().length,
    document.comments.findLast(({ end }) => end <= close)?.end ?? 0,
  );
  const outer = indentAt(text, container.offset);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const onOwnLine = (indent: string) => lineEndOf(text) + indent + label + render(text, value, indent);
  const inline = label + render(text, value, null);

  if (!last) {
    if (container !== root && !spansLines(text, root)) return splice(text, at(contentEnd), inline);
    const item = onOwnLine(outer + indentStepOf(text));
    return splice(text, { start: contentEnd, end: close }, item + lineEndOf(text) + outer);
  }
  const item = spansLines(text, container) ? onOwnLine(indentAt(text, last.offset)) : inline;
  if (commaAfter(document, last, container) !== undefined) return splice(text, at(contentEnd), `${item},`);
  // The comma goes straight after the last item, and the new one after that item's comment.
  return splice(splice(text, at(contentEnd), item), at(endOf(last)), ',');
}

export function replace({ text }: JsonDocument, node: Node, value: unknown): string {
  const indent = spansLines(text, node) ? indentAt(text, node.offset) : null;
  return splice(text, { start: node.offset, end: endOf(node) }, render(text, value, indent));
}

/** Takes a value out of its array or, with its key, out of its object. It undoes `append`. */
export function remove(document: JsonDocument, node: Node): string {
  const { text } = document;
  const item = node.parent?.type === 'property' ? node.parent : node;
  const container = item.parent;
  if (!container?.children) throw new Error('only an item of an array or object can be removed');
  if (container.children.length === 1 && !holdsComment(document, container)) {
    return splice(text, { start: container.offset + 1, end: endOf(container) - 1 });
  }

  const previous = container.children.findLast((sibling) => sibling.offset < item.offset);
  const comma = commaAfter(document, item, container) ?? (previous && commaAfter(document, previous, container));
  const comment = document.comments.findLast(({ end }) => end <= item.offset);
  const spaceStart = Math.max(text.slice(0, item.offset).trimEnd().length, comment?.end ?? 0);
  // Without its line end, a line comment would swallow what follows the item.
  const needsLineEnd =
    comment?.end === spaceStart && text.startsWith('//', comment.start) && !/^,?[\r\n]/.test(text.slice(endOf(item)));
  const cuts = [{ start: needsLineEnd ? item.offset : spaceStart, end: endOf(item) }];
  if (comma !== undefined) cuts.push({ start: comma, end: comma + 1 });
  return cuts.sort((a, b) => b.start - a.start).reduce((rest, cut) => splice(rest, cut), text);
}
