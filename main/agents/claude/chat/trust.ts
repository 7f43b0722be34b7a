// When a program drives Claude, Claude skips its trust dialog and runs any folder's hooks and MCP servers at once. So
// Codemux itself asks the user whether to trust the folder.
import path from 'node:path';
import type { SettingSource } from '@anthropic-ai/claude-agent-sdk/core';
import * as z from 'zod';
import type { Asking } from '../../../../protocol/questions';
import { homeIn } from '../../../system/home';
import type { DriverContext } from '../../shared/chat/driver';
import { trustAsking } from '../../shared/chat/trust';
import { settingsIn } from '../../shared/own-files';
import { type Project, projectOf } from './project';

const TRUST_EFFECT = 'Hooks and MCP servers then run without asking.';

const recordsSchema = z.object({
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: z.boolean().optional() })),
});
const allowSchema = z.object({ allow: z.array(z.string()) });
const rulesSchema = z.object({ permissions: allowSchema });
const onlyRulesSchema = z.strictObject({
  permissions: z.strictObject({ ...allowSchema.shape, deny: z.unknown().optional(), ask: z.unknown().optional() }),
});

export interface ProjectSettings {
  root: string;
  sources: SettingSource[];
  /** The user's own rules for this project, which apply whichever files are loaded. */
  rules: string[];
}

/**
 * Decides which of the project's settings Claude may load. A folder's own settings count only once the user has trusted
 * the folder, in Claude or from a chat.
 */
export function projectSettingsFor({ cwd, env, label, trust, emit }: DriverContext): ProjectSettings {
  const project = projectOf(cwd, env);
  const { root, localFiles, sharedFiles } = project;
  const granted = trust.of(root).rules;
  // A rule that the user has since deleted from the file is revoked.
  const saved = localFiles.flatMap((file) => read(file, rulesSchema)?.permissions.allow ?? []);
  const rules = saved.filter((rule) => granted.includes(rule));
  const isUsersOwn = (file: string) =>
    read(file, onlyRulesSchema)?.permissions.allow.every((rule) => granted.includes(rule));
  const isTrusted = project.trustedBy.some((folder) => trust.of(folder).trusted) || isTrustedInClaude(project, env);
  if (isTrusted || (sharedFiles.length === 0 && localFiles.every(isUsersOwn))) {
    return { root, rules, sources: ['user', 'project', 'local'] };
  }
  const leftOut =
    sharedFiles.length > 0
      ? 'settings, hooks, MCP servers and CLAUDE.md are left out'
      : '.claude/settings.local.json is left out';
  const text = `You have not trusted this folder in ${label}, so its ${leftOut}.`;
  emit({ type: 'notice', text, trust: { folder: root, asking: () => askingOf(projectOf(cwd, env), cwd) } });
  return { root, rules, sources: sharedFiles.length > 0 ? ['user'] : ['user', 'project'] };
}

/** Undefined for a file that cannot be read, which then grants nothing. */
function read<Content>(file: string, schema: z.ZodType<Content>): Content | undefined {
  try {
    return schema.parse(settingsIn(path.dirname(file), path.basename(file)));
  } catch {
    return undefined;
  }
}

function isTrustedInClaude({ trustedBy }: Project, env: DriverContext['env']): boolean {
  const records = read(path.join(env.CLAUDE_CONFIG_DIR || homeIn(env), '.claude.json'), recordsSchema);
  return Object.entries(records?.projects ?? {}).some(
    ([folder, { hasTrustDialogAccepted }]) => hasTrustDialogAccepted && trustedBy.includes(path.normalize(folder)),
  );
}

const askingOf = ({ root, sharedFiles, localFiles }: Project, cwd: string): Asking =>
  trustAsking(root, [...sharedFiles, ...localFiles], cwd, TRUST_EFFECT);
