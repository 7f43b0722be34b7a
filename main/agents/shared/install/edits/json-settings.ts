// The top-level keys of a settings file in JSON.
import type { Node } from 'jsonc-parser';
import { ConfigError, lineBreakAfter, lineEndOf } from './edit';
import { append, type JsonDocument, membersOf, parseDocument } from './json-text';

export interface Settings extends JsonDocument {
  root: Node;
}

/** Parses a settings file. If the text holds no JSON value, an empty object is added to it. */
export function parseSettings(text: string, parse = parseDocument): Settings {
  const { root, ...document } = parse(text);
  if (!root) return parseSettings(`${text}${lineBreakAfter(text)}{}${lineEndOf(text)}`, parse);
  if (root.type !== 'object') throw new ConfigError(text, root.offset, 'the settings must be an object');
  return { ...document, root };
}

/**
 * The value under `key`. Throws for a repeated key or a wrong type, since guessing could switch the user's hooks on or
 * off.
 */
export function section({ text }: JsonDocument, object: Node, key: string, type?: 'object' | 'array') {
  const [value, repeated] = membersOf(object).flatMap(([name, node]) => (name === key ? [node] : []));
  if (repeated) throw new ConfigError(text, repeated.offset, `"${key}" is given twice`);
  if (type && value && value.type !== type) throw new ConfigError(text, value.offset, `"${key}" must be an ${type}`);
  return value;
}

/** Adds a key that the agent requires, unless it is there. */
export function withDefault(text: string, key: string, value: unknown): string {
  const settings = parseSettings(text);
  return section(settings, settings.root, key) ? text : append(settings, settings.root, value, key);
}
