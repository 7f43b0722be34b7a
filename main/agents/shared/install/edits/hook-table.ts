// Codemux's entries in a table of hooks: {"hooks": {EVENT: [{"hooks": [HANDLER]}]}} or, flat, {"hooks": {EVENT: [HANDLER]}}.
import { isDeepStrictEqual } from 'node:util';
import type { Node } from 'jsonc-parser';
import { isHookCommand } from '../command';
import type { Edit } from './edit';
import { parseSettings, type Settings, section } from './json-settings';
import { append, holdsComment, membersOf, remove, replace } from './json-text';

interface HookTable {
  file: string;
  flat?: boolean;
  handler(event: string): Record<string, string | number>;
  /** The events to register, given those that are registered now. */
  events(registered: string[]): string[];
  /** Whether the group at this index must not move up. */
  isPinned?(event: string, index: number): boolean;
}

/**
 * One of Codemux's handlers, and the nodes that contain it, innermost first. In a flat table the handler is its own
 * group.
 */
interface Entry {
  event: string;
  handler: Node;
  group: Node;
  groups: Node;
  table: Node;
}

const itemsOf = (node: Node | undefined) => (node?.type === 'array' ? (node.children ?? []) : []);
const lastMember = (node: Node, key: string) =>
  node.type === 'object' ? membersOf(node).findLast(([name]) => name === key)?.[1] : undefined;
const fieldsOf = (handler: Node) => Object.fromEntries(membersOf(handler).map(([key, node]) => [key, node.value]));
const tableOf = (settings: Settings) => section(settings, settings.root, 'hooks', 'object');

function entriesOf(settings: Settings, { flat }: HookTable): Entry[] {
  const table = tableOf(settings);
  if (!table) return [];
  return membersOf(table).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap((group) =>
      (flat ? [group] : itemsOf(lastMember(group, 'hooks')))
        .filter((handler) => isHookCommand(lastMember(handler, 'command')?.value))
        .map((handler) => ({ event, handler, group, groups, table })),
    ),
  );
}

/** Removes the handler, and any group, list or table that it leaves empty. */
function removeEntry(settings: Settings, { event, handler, group, groups, table }: Entry, spec: HookTable): string {
  const holdsOne = (node?: Node) => node?.children?.length === 1 && !holdsComment(settings, node);
  const sharesGroup = !spec.flat && (!holdsOne(handler.parent) || holdsComment(settings, group));
  const holdsPlace = itemsOf(groups).some(
    ({ offset }, index) => offset > group.offset && spec.isPinned?.(event, index),
  );
  if (sharesGroup || holdsPlace) return remove(settings, handler);
  if (!holdsOne(groups)) return remove(settings, group);
  return remove(settings, holdsOne(table) ? table : groups);
}

function addEntry(settings: Settings, event: string, spec: HookTable): string {
  const group = spec.flat ? spec.handler(event) : { hooks: [spec.handler(event)] };
  const table = tableOf(settings);
  if (!table) return append(settings, settings.root, { [event]: [group] }, 'hooks');
  const groups = section(settings, table, event, 'array');
  return groups ? append(settings, groups, group) : append(settings, table, [group], event);
}

/** Makes one edit towards having exactly the `wanted` events. Null when none is needed. */
function nextStep(settings: Settings, wanted: string[], spec: HookTable): string | null {
  const entries = entriesOf(settings, spec);
  const kept = new Set<Entry>();
  for (const event of wanted) {
    const entry = entries.find((candidate) => candidate.event === event);
    if (!entry) return addEntry(settings, event, spec);
    const handler = spec.handler(event);
    if (!isDeepStrictEqual(fieldsOf(entry.handler), handler)) return replace(settings, entry.handler, handler);
    kept.add(entry);
  }
  const surplus = entries.findLast((entry) => !kept.has(entry));
  return surplus ? removeEntry(settings, surplus, spec) : null;
}

export function hookTable(spec: HookTable): Edit {
  const events = (text: string) => [...new Set(entriesOf(parseSettings(text), spec).map(({ event }) => event))];

  function withEvents(text: string, wanted: string[]): string {
    // Each edit shifts the offsets after it, so the text is parsed again. That also checks that the result is valid.
    const edited = nextStep(parseSettings(text), wanted, spec);
    return edited === null ? text : withEvents(edited, wanted);
  }

  return {
    file: spec.file,
    events,
    isIn: (text) => events(text).length > 0,
    add: (text) => withEvents(text, spec.events(events(text))),
    remove: (text) => withEvents(text, []),
  };
}
