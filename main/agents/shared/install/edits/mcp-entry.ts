// The entry of Codemux's MCP server in an agent's settings. The entry is written once and then left alone, because the
// user and the agent add to it: a time-out, tools that are always allowed, `enabled: false`.
import { getNodeValue } from 'jsonc-parser';
import type { Edit } from './edit';
import { parseSettings, section } from './json-settings';
import { append, holdsComment, remove } from './json-text';

export const MCP_SERVER_NAME = 'codemux';
/** For an agent whose own limit for a tool would end an `ask` before the user has answered. */
export const MCP_TIMEOUT_SECONDS = 86_400;

/** How an agent starts `codemux mcp`. */
export interface McpLaunch {
  command: string;
  args: string[];
}

/** Reads and edits the entry in one format of file. */
export interface EntryFormat {
  /** Undefined when there is no entry. */
  read(text: string): unknown;
  append(text: string): string;
  remove(text: string): string;
}

const stringsIn = (value: unknown): unknown[] =>
  typeof value === 'object' && value ? Object.values(value).flatMap(stringsIn) : [value];

export function mcpEntry(file: string, { command, args }: McpLaunch, format: EntryFormat): Edit {
  const has = (text: string) => format.read(text) !== undefined;
  const isOurs = (text: string) => {
    const words = stringsIn(format.read(text));
    return [command, ...args].every((word) => words.includes(word));
  };
  const without = (text: string) => (has(text) ? format.remove(text) : text);
  return {
    file,
    part: 'mcp',
    isIn: has,
    add: (text) => (isOurs(text) ? text : format.append(without(text))),
    remove: without,
    protection: (text) =>
      has(text) && !isOurs(text) ? `has a server named "${MCP_SERVER_NAME}" that runs another command` : null,
  };
}

/** For a file in JSON, whose servers are under the top-level key `table`. */
export function jsonMcpEntry(file: string, launch: McpLaunch, entry: object = launch, table = 'mcpServers'): Edit {
  function find(text: string) {
    const settings = parseSettings(text);
    const servers = section(settings, settings.root, table, 'object');
    return { settings, servers, ours: servers && section(settings, servers, MCP_SERVER_NAME) };
  }

  return mcpEntry(file, launch, {
    read(text) {
      const { ours } = find(text);
      return ours && getNodeValue(ours);
    },
    append(text) {
      const { settings, servers } = find(text);
      if (servers) return append(settings, servers, entry, MCP_SERVER_NAME);
      return append(settings, settings.root, { [MCP_SERVER_NAME]: entry }, table);
    },
    remove(text) {
      const { settings, servers, ours } = find(text);
      if (!servers || !ours) return text;
      return remove(settings, servers.children?.length === 1 && !holdsComment(settings, servers) ? servers : ours);
    },
  });
}
