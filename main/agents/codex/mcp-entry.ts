// Codemux's MCP server in config.toml. The file is edited as text, so that comments and layout stay, and each edit is
// checked by parsing its result.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { ConfigError, type Edit, LINE_END, lineBreakAfter, lineEndOf } from '../shared/install/edits/edit';
import { MCP_SERVER_NAME, MCP_TIMEOUT_SECONDS, type McpLaunch, mcpEntry } from '../shared/install/edits/mcp-entry';

const TABLE = 'mcp_servers';
/** Codex gives a server only a few variables, unless its entry names more. */
const PANE_VARIABLES = ['CODEMUX_HOME', 'CODEMUX_SESSION_ID'];

const OWN_HEADER = new RegExp(`^\\s*\\[\\s*["']?${TABLE}["']?\\s*\\.\\s*["']?${MCP_SERVER_NAME}["']?\\s*[.\\]]`);
const ANY_HEADER = /^\s*\[/;

/** The entry, and everything else that the file says. */
function meaningOf(text: string): { entry: unknown; rest: unknown } {
  try {
    const { [TABLE]: servers, ...settings } = parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' });
    const { [MCP_SERVER_NAME]: entry, ...others } = Object(servers);
    return { entry, rest: [settings, others] };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const offset = text.split('\n', error.line - 1).reduce((length, line) => length + line.length + 1, 0);
    throw new ConfigError(text, offset, `not valid TOML (${error.message.split(LINE_END)[0]?.replace(/^.*?: /, '')})`);
  }
}

/** Returns `edited` if only the entry differs. Servers in an inline table or in dotted keys cannot be edited by lines. */
function checked(text: string, edited: string, hasEntry: boolean): string {
  try {
    const { entry, rest } = meaningOf(edited);
    if ((entry !== undefined) === hasEntry && isDeepStrictEqual(rest, meaningOf(text).rest)) return edited;
  } catch {
    // The original is valid, so the error below says more than a syntax error would.
  }
  throw new ConfigError(text, text.indexOf(TABLE), `each server has to be a table of its own, [${TABLE}.NAME]`);
}

/** Removes the entry's tables and their keys, each with the blank line before it. Comments stay. */
function withoutEntry(text: string): string {
  const kept: string[] = [];
  let isInEntry = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (ANY_HEADER.test(line)) isInEntry = OWN_HEADER.test(line);
    if (OWN_HEADER.test(line) && /^\r?\n$/.test(kept.at(-1) ?? '')) kept.pop();
    if (!isInEntry || /^\s*(#|$)/.test(line)) kept.push(line);
  }
  return kept.join('');
}

export function codexMcpEntry(file: string, launch: McpLaunch): Edit {
  const entry = { ...launch, env_vars: PANE_VARIABLES, tool_timeout_sec: MCP_TIMEOUT_SECONDS };
  return mcpEntry(file, launch, {
    read: (text) => meaningOf(text).entry,
    append(text) {
      const table = `${text ? '\n' : ''}${stringify({ [TABLE]: { [MCP_SERVER_NAME]: entry } }).trimEnd()}\n`;
      return checked(text, text + lineBreakAfter(text) + table.replaceAll('\n', lineEndOf(text)), true);
    },
    remove: (text) => checked(text, withoutEntry(text), false),
  });
}
