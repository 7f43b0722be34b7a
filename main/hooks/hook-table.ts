// Codemux's entries in a settings file of the form {"hooks": {EVENT: [{"hooks": [HANDLER]}]}}. Text in, text out.
import { isDeepStrictEqual } from 'node:util';
import type { Node } from 'jsonc-parser';
import { isHookCommand } from './command';
import {
  append,
  holdsComment,
  type JsonDocument,
  lineEndOf,
  membersOf,
  parseDocument,
  remove,
  replace,
  TextFault,
} from './json-text';

export type Handler = Record<string, string | number>;

/** The handler that each event should have. */
export type Registration = ReadonlyMap<string, Handler>;

/** One of Codemux's handlers, with what holds it, from the inside out. */
interface Entry {
  event: string;
  handler: Node;
  handlers: Node;
  group: Node;
  groups: Node;
  table: Node;
}

const itemsOf = (node: Node | undefined) => (node?.type === 'array' ? (node.children ?? []) : []);
const lastMember = (node: Node, key: string) =>
  node.type === 'object' ? membersOf(node).findLast(([name]) => name === key)?.[1] : undefined;

/** The value to edit under `key`. Guessing at a repeated key or a wrong type could switch the user's hooks on or off. */
function section({ text }: JsonDocument, object: Node, key: string, type: 'object' | 'array'): Node | undefined {
  const [value, repeated] = membersOf(object).flatMap(([name, node]) => (name === key ? [node] : []));
  if (repeated) throw new TextFault(text, repeated.offset, `"${key}" is given twice`);
  if (value && value.type !== type) throw new TextFault(text, value.offset, `"${key}" must be an ${type}`);
  return value;
}

function tableOf(document: JsonDocument): Node | undefined {
  const { root, text } = document;
  if (root && root.type !== 'object') throw new TextFault(text, root.offset, 'the settings must be an object');
  return root && section(document, root, 'hooks', 'object');
}

function entriesOf(document: JsonDocument): Entry[] {
  const table = tableOf(document);
  if (!table) return [];
  return membersOf(table).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap((group) => {
      const handlers = lastMember(group, 'hooks');
      if (!handlers) return [];
      return itemsOf(handlers)
        .filter((handler) => isHookCommand(lastMember(handler, 'command')?.value))
        .map((handler) => ({ event, handler, handlers, group, groups, table }));
    }),
  );
}

/** Removes the handler, and whatever is there only to hold it. */
function removeEntry(document: JsonDocument, entry: Entry): string {
  const holdsNothingElse = (node: Node) => node.children?.length === 1 && !holdsComment(document, node);
  if (!holdsNothingElse(entry.handlers) || holdsComment(document, entry.group)) return remove(document, entry.handler);
  if (!holdsNothingElse(entry.groups)) return remove(document, entry.group);
  return remove(document, holdsNothingElse(entry.table) ? entry.table : entry.groups);
}

function addEntry(document: JsonDocument, event: string, handler: Handler): string {
  const { root, text } = document;
  if (!root) return `${text}${/[^\r\n\uFEFF]$/.test(text) ? lineEndOf(text) : ''}{}${lineEndOf(text)}`;
  const group = { hooks: [handler] };
  const table = tableOf(document);
  if (!table) return append(document, root, { [event]: [group] }, 'hooks');
  const groups = section(document, table, event, 'array');
  return groups ? append(document, groups, group) : append(document, table, [group], event);
}

const fieldsOf = (handler: Node) => Object.fromEntries(membersOf(handler).map(([key, node]) => [key, node.value]));

/** One step towards `wanted`, or null when the text is there. */
function nextEdit(document: JsonDocument, wanted: Registration): string | null {
  const entries = entriesOf(document);
  const kept = new Set<Entry>();
  for (const [event, handler] of wanted) {
    const entry = entries.find((candidate) => candidate.event === event);
    if (!entry) return addEntry(document, event, handler);
    if (!isDeepStrictEqual(fieldsOf(entry.handler), handler)) return replace(document, entry.handler, handler);
    kept.add(entry);
  }
  const surplus = entries.findLast((entry) => !kept.has(entry));
  return surplus ? removeEntry(document, surplus) : null;
}

/** The text with exactly these entries of Codemux's. Throws a `TextFault` for a text that it cannot edit safely. */
export function withHooks(text: string, wanted: Registration): string {
  // An edit moves every offset after it, so each step parses afresh. That also proves the result to be valid.
  const edited = nextEdit(parseDocument(text), wanted);
  return edited === null ? text : withHooks(edited, wanted);
}

export const withoutHooks = (text: string): string => withHooks(text, new Map());

export const registeredEvents = (text: string): string[] => [
  ...new Set(entriesOf(parseDocument(text)).map(({ event }) => event)),
];
