// Adds one name to a list in a YAML file. The library's printer would reformat the whole document, so only its parser
// is used.
import { isDeepStrictEqual } from 'node:util';
import { isCollection, isMap, isNode, isPair, isScalar, isSeq, parseDocument, type YAMLMap, type YAMLSeq } from 'yaml';
import { ConfigError, type Edit, lineBreakAfter, lineEndOf } from './edit';

interface YamlList {
  file: string;
  /** The path of keys to the list. */
  keys: string[];
  name: string;
}

const STEP = '  ';

function parse(text: string) {
  const document = parseDocument(text, { merge: true, prettyErrors: false, logLevel: 'error' });
  const [error] = document.errors;
  if (error) throw new ConfigError(text, error.pos[0], `not valid YAML (${error.message})`);
  return document;
}

export const readYaml = (text: string): unknown => parse(text).toJS();

const startOf = (item: unknown): number => (isPair(item) ? startOf(item.key) : (isNode(item) && item.range?.[0]) || 0);
const endOf = (item: unknown): number =>
  isPair(item) ? endOf(item.value ?? item.key) : (isNode(item) && item.range?.[1]) || 0;
const lineStart = (text: string, offset: number) => text.slice(0, offset).search(/[^\n\uFEFF]*$/);
const nextLine = (text: string, offset: number) => text.indexOf('\n', offset - 1) + 1 || text.length;
const indentOf = (text: string, node: unknown) => ' '.repeat(startOf(node) - lineStart(text, startOf(node)));
const splice = (text: string, start: number, end: number, insert = '') =>
  text.slice(0, start) + insert + text.slice(end);
const pairOf = (map: YAMLMap, key: string) => map.items.find((pair) => isScalar(pair.key) && pair.key.value === key);
const isNull = (node: unknown) => node === null || (isScalar(node) && node.value === null);

function removeLine(text: string, item: unknown): string {
  const [start, end] = [lineStart(text, startOf(item)), nextLine(text, startOf(item) + 1)];
  const rest = splice(text, start, end);
  return text[end - 1] === '\n' ? rest : rest.replace(/\r?\n$/, '');
}

/** Takes the item out with a comma on its line, if there is one. */
function removeFromFlow(text: string, { items }: YAMLSeq, index: number): string {
  const [start, end] = [startOf(items[index]), endOf(items[index])];
  const after = /^ *, */.exec(text.slice(end))?.[0] ?? '';
  const before = index > 0 ? /, *$/.exec(text.slice(0, start))?.[0] : undefined;
  return before ? splice(text, start - before.length, end) : splice(text, start, end + after.length);
}

/** The document's value with `change` applied to the list, and without the keys that this leaves empty. */
function meaning(value: unknown, [key, ...keys]: string[], change: (list: unknown[]) => unknown[]): unknown {
  if (key === undefined) {
    const list = change(Array.isArray(value) ? value : []);
    return list.length > 0 ? list : undefined;
  }
  const { [key]: inner, ...others } = Object(value);
  const rest = meaning(inner, keys, change);
  if (rest !== undefined) return { ...others, [key]: rest };
  return Object.keys(others).length > 0 ? others : undefined;
}

export function yamlList({ file, keys: keyPath, name }: YamlList): Edit {
  const flow = ([key, ...keys]: string[]): string =>
    key === undefined ? name : `${key}: ${keys.length > 0 ? `{${flow(keys)}}` : `[${name}]`}`;

  function addLines(text: string, offset: number, keys: string[], indent: string): string {
    const lines = [...keys.map((key) => `${key}:`), `- ${name}`].map(
      (line, depth) => indent + STEP.repeat(depth) + line,
    );
    const [block, gap] = [lines.join(lineEndOf(text)), lineBreakAfter(text.slice(0, offset))];
    return splice(text, offset, offset, gap ? gap + block : block + lineEndOf(text));
  }

  function addItem(text: string, node: YAMLMap | YAMLSeq, keys: string[]): string {
    const last = node.items.at(-1);
    if (!node.flow) return addLines(text, nextLine(text, endOf(node)), keys, indentOf(text, node));
    const offset = last ? endOf(last) : startOf(node) + 1;
    return splice(text, offset, offset, `${last ? ', ' : ''}${flow(keys)}`);
  }

  function addUnder(text: string, node: unknown, keys: string[]): string {
    const [key, ...rest] = keys;
    if (key === undefined ? !isSeq(node) : !isMap(node)) {
      const what = keyPath.slice(0, keyPath.length - keys.length).join('.') || 'the settings';
      throw new ConfigError(text, startOf(node), `${what} must be a plain ${key === undefined ? 'list' : 'mapping'}`);
    }
    const pair = isMap(node) && key !== undefined ? pairOf(node, key) : undefined;
    if (!pair) return isCollection(node) ? addItem(text, node, keys) : text;
    if (!isNull(pair.value)) return addUnder(text, pair.value, rest);
    const colon = text.indexOf(':', endOf(pair.key)) + 1;
    const emptied = startOf(pair.value) < endOf(pair.value) ? splice(text, colon, endOf(pair.value)) : text;
    return addLines(emptied, nextLine(emptied, colon), rest, indentOf(text, node) + STEP);
  }

  /** Removes the name, and the lines of the keys that were there only to hold it. */
  function removeUnder(text: string, node: unknown, [key, ...keys]: string[]): { text: string; emptied: boolean } {
    if (isMap(node) && key !== undefined) {
      const pair = pairOf(node, key);
      const inner = removeUnder(text, pair?.value, keys);
      const isBare = /^:[ \t]*\r?\n/.test(text.slice(endOf(pair?.key)));
      if (!inner.emptied || !isBare) return { text: inner.text, emptied: false };
      return { text: removeLine(inner.text, pair), emptied: node.items.length === 1 };
    }
    const index = isSeq(node) ? node.items.findIndex((item) => isScalar(item) && item.value === name) : -1;
    if (!isSeq(node) || index < 0) throw new ConfigError(text, startOf(node), `"${name}" has to be removed by hand`);
    if (node.flow) return { text: removeFromFlow(text, node, index), emptied: false };
    return { text: removeLine(text, node.items[index]), emptied: node.items.length === 1 };
  }

  /** Checks that an edit changed only the list. Anchors, merges and block scalars can make it change more. */
  function checked(before: string, after: string, change: (list: unknown[]) => unknown[]): string {
    const { errors } = parseDocument(after);
    const found = errors.length === 0 && meaning(readYaml(after), keyPath, (list) => list);
    if (isDeepStrictEqual(found, meaning(readYaml(before), keyPath, change))) return after;
    const offset = startOf(parse(before).get(keyPath[0], true));
    throw new ConfigError(before, offset, `${keyPath.join('.')} cannot be changed without changing something else`);
  }

  function isIn(text: string): boolean {
    const list = keyPath.reduce((value, key) => Object(value)[key], readYaml(text));
    return Array.isArray(list) && list.includes(name);
  }

  function remove(text: string): string {
    if (!isIn(text)) return text;
    const after = removeUnder(text, parse(text).contents, keyPath).text;
    return remove(checked(text, after, (list) => list.filter((_, index) => index !== list.indexOf(name))));
  }

  function add(text: string): string {
    if (isIn(text)) return text;
    const { contents } = parse(text);
    const after = isNull(contents) ? addLines(text, text.length, keyPath, '') : addUnder(text, contents, keyPath);
    return checked(text, after, (list) => [...list, name]);
  }

  return { file, isIn, add, remove };
}
