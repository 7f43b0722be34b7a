// In RPC mode Pi cannot ask whether to trust a folder, and leaves out the folder's extensions and settings without a
// word. So Codemux asks in its place. Pi enforces the decision: this file only predicts it.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { DriverContext } from '../../shared/chat/driver';
import { trustAsking, trustScopeOf, withoutHome } from '../../shared/chat/trust';
import { settingsIn } from '../../shared/own-files';
import { installer } from '../installer';

const NEEDING_TRUST = [
  ...['settings.json', 'mcp.json', 'extensions', 'skills'],
  ...['prompts', 'themes', 'SYSTEM.md', 'APPEND_SYSTEM.md'],
];
const EFFECT =
  'Extensions and MCP servers then run without asking, and the packages that the settings name are installed.';

const decisionsSchema = z.record(z.string(), z.boolean().nullable()).catch({});
const settingsSchema = z.object({ defaultProjectTrust: z.enum(['always', 'never']) });

/** The arguments that make Pi load the folder's own files, if the user has trusted the folder from a chat. */
export function trustArguments({ cwd, env, label, trust, emit }: DriverContext): string[] {
  const { root, trustedBy, above } = trustScopeOf(cwd);
  const files = () => resourcesIn(cwd, withoutHome(above, env));
  if (files().length === 0 || hasOwnDecision(above, installer.userFolder(env))) return [];
  if (trustedBy.some((folder) => trust.of(folder).trusted)) return ['--approve'];
  const text = `You have not trusted this folder in ${label}, so its settings, extensions, skills and MCP servers are left out.`;
  emit({ type: 'notice', text, trust: { folder: root, asking: () => trustAsking(root, files(), cwd, EFFECT) } });
  return [];
}

function resourcesIn(cwd: string, above: string[]): string[] {
  const own = NEEDING_TRUST.map((name) => path.join(cwd, '.pi', name));
  const skills = above.map((folder) => path.join(folder, '.agents', 'skills'));
  return [...own, ...skills].filter((file) => existsSync(file)).flatMap(entriesOf);
}

/** A file, or a folder that cannot be listed, stands for itself. */
function entriesOf(file: string): string[] {
  try {
    return readdirSync(file).map((name) => path.join(file, name));
  } catch {
    return [file];
  }
}

/** What the user has told Pi itself, for or against, outranks a chat. */
function hasOwnDecision(above: string[], folder: string): boolean {
  try {
    const decisions = decisionsSchema.parse(settingsIn(folder, 'trust.json'));
    const isSaved = above.some((one) => typeof decisions[one] === 'boolean');
    return isSaved || settingsSchema.safeParse(settingsIn(folder, 'settings.json')).success;
  } catch {
    // A file that cannot be read may hold a refusal. Pi reports the damage itself.
    return true;
  }
}
