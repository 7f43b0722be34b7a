// Registers `codemux mcp` as an MCP server in an agent's own settings. This happens only when the user asks for it.
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import type { HomePaths } from '../../system/home';
import type { McpLaunch } from '../shared/install/edits/mcp-entry';
import type { HookContext, HookedAgent } from '../shared/install/types';
import { ADDING, type ChangeOptions, changeFiles, REMOVING } from './file-change';
import { locationOf } from './location';
import type { AdditionChange } from './skill';

/** The path is absolute, because an agent outside the panes may not have `codemux` on its PATH. */
export const mcpLaunch = ({ bin }: HomePaths): McpLaunch =>
  process.platform === 'win32'
    ? { command: 'cmd', args: ['/c', path.join(bin, 'codemux.cmd'), 'mcp'] }
    : { command: path.join(bin, 'codemux'), args: ['mcp'] };

export const takesMcpServers = ({ mcpEntry }: HookedAgent): boolean => mcpEntry !== undefined;

export function changeMcpEntry(
  agent: HookedAgent,
  context: HookContext,
  { wanted, ...options }: ChangeOptions & { wanted: boolean },
): AdditionChange {
  const { name, label } = agent;
  const edit = agent.mcpEntry?.(locationOf(agent, context), mcpLaunch(context.paths));
  if (!edit) {
    throw new CodemuxError('refused', `Codemux does not know where ${label} lists MCP servers; use codemux mcp print`);
  }
  const changes = changeFiles(context.paths, [edit], wanted ? ADDING : REMOVING, options);
  return { agent: name, label, file: edit.file, changed: changes.length > 0 };
}
