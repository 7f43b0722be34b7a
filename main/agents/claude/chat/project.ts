// The project that a folder belongs to, and the files in it that configure Claude.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { isFolder } from '../../../system/files';
import { type TrustScope, trustScopeOf, withoutHome } from '../../shared/chat/trust';

/** Entries of `.claude` that are instructions or Claude's own bookkeeping, and so can neither run nor allow anything. */
const HARMLESS = ['CLAUDE.md', 'rules', 'worktrees', 'scheduled_tasks.lock', '.DS_Store'];
const LOCAL_SETTINGS = 'settings.local.json';

export interface Project extends TrustScope {
  /** Each `settings.local.json`, which is where Always allow saves its rules. */
  localFiles: string[];
  /** Settings, MCP servers, skills, commands and the like. */
  sharedFiles: string[];
}

export function projectOf(cwd: string, env: NodeJS.ProcessEnv): Project {
  const scope = trustScopeOf(cwd);
  const files = withoutHome([...new Set([...scope.above, scope.root])], env).flatMap(configurationIn);
  const isLocal = (file: string) => path.basename(file) === LOCAL_SETTINGS;
  return {
    ...scope,
    localFiles: files.filter(isLocal),
    sharedFiles: files.filter((file) => !isLocal(file)),
  };
}

function configurationIn(folder: string): string[] {
  const [own, servers] = [path.join(folder, '.claude'), path.join(folder, '.mcp.json')];
  return [...(isFolder(own) ? entriesOf(own) : []), ...(existsSync(servers) ? [servers] : [])];
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (HARMLESS.includes(name) ? [] : path.join(folder, name)));
  } catch {
    // A folder that cannot be listed may hold anything.
    return [folder];
  }
}
