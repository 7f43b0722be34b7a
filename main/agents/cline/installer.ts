// Cline runs the scripts in its hooks folder that are named after an event, whatever their extension.
import path from 'node:path';
import { hookCommand } from '../shared/install/command';
import { jsonMcpEntry } from '../shared/install/edits/mcp-entry';
import { ownedFile } from '../shared/install/edits/owned-file';
import type { Installer } from '../shared/install/types';
import { clineFolder } from './session-file';

/** An interrupt fires `SessionShutdown`, and only sometimes `TaskCancel`. */
const LATER_EVENTS = [
  'TaskResume',
  'PreToolUse',
  'PostToolUse',
  'TaskComplete',
  'TaskError',
  'TaskCancel',
  'SessionShutdown',
];

const MAX_MCP_TIMEOUT_SECONDS = 3600;

/** It has no `#!` line: without one, Cline runs a `.bash` file with bash, even if an editor adds a byte-order mark. */
const SCRIPT = `# Tells Codemux what Cline is doing. It prints nothing, so it decides nothing.
${hookCommand('cline')}
`;

/** People name their own scripts with no extension or with `.sh`, so these can sit beside them. */
const scriptFor = (folder: string, event: string) => ownedFile(path.join(folder, 'hooks', `${event}.bash`), SCRIPT);

export const installer: Installer = {
  userFolder: clineFolder,
  projectFolder: '.cline',
  edits: ({ folder }) => [scriptFor(folder, 'TaskStart'), ...LATER_EVENTS.map((event) => scriptFor(folder, event))],

  mcpEntry({ env, folder }, launch) {
    const file = path.join(env.CLINE_DATA_DIR || path.join(folder, 'data'), 'settings', 'cline_mcp_settings.json');
    return jsonMcpEntry(file, launch, { transport: { type: 'stdio', ...launch }, timeout: MAX_MCP_TIMEOUT_SECONDS });
  },
};
