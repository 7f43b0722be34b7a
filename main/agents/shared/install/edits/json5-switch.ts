// Sets one nested key of a JSON5 settings file to `true`, and creates the objects that lead to it.
import type { Node } from 'jsonc-parser';
import type { Edit } from './edit';
import { parseSettings, section } from './json-settings';
import { append, holdsComment, remove } from './json-text';
import { parseJson5Document } from './json5';

/** If the user has set the key to anything else, it is left alone. */
export function json5Switch(file: string, keys: string[]): Edit {
  /** Follows `keys` as far as they exist. Returns the deepest value, and the keys that are missing below it. */
  function follow(text: string) {
    const settings = parseSettings(text, parseJson5Document);
    let node = settings.root;
    for (const [depth, key] of keys.entries()) {
      const child = section(settings, node, key, depth < keys.length - 1 ? 'object' : undefined);
      if (!child) return { settings, node, lacking: keys.slice(depth) };
      node = child;
    }
    return { settings, node, lacking: [] };
  }

  return {
    file,
    isIn: (text) => follow(text).node.value === true,

    add(text) {
      const { settings, node, lacking } = follow(text);
      const [key, ...inner] = lacking;
      const value = inner.reduceRight<unknown>((held, name) => ({ [name]: held }), true);
      return key === undefined ? text : append(settings, node, value, key);
    },

    remove(text) {
      const { settings, node } = follow(text);
      const withHolders = (held: Node): Node => {
        const holder = held.parent?.parent;
        const holdsNoMore = holder?.parent && holder.children?.length === 1 && !holdsComment(settings, holder);
        return holdsNoMore ? withHolders(holder) : held;
      };
      return node.value === true ? remove(settings, withHolders(node)) : text;
    },
  };
}
