import path from 'node:path';
import extension from '../../../hooks/plugins/pi.js?raw';
import { homeIn } from '../../system/home';
import { jsonMcpEntry } from '../shared/install/edits/mcp-entry';
import { ownedFile } from '../shared/install/edits/owned-file';
import type { Installer } from '../shared/install/types';

export const installer: Installer = {
  // Pi expands a tilde itself.
  userFolder: (env) => (env.PI_CODING_AGENT_DIR || '~/.pi/agent').replace(/^~(?=$|\/)/, () => homeIn(env)),
  projectFolder: '.pi',
  edits: ({ folder }) => [ownedFile(path.join(folder, 'extensions', 'codemux.js'), extension)],

  mcpEntry: ({ folder }, launch) => jsonMcpEntry(path.join(folder, 'mcp.json'), launch),
};
