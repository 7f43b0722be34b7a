// Driven by a program, Claude skips its trust dialog, and would run the hooks and MCP servers of any folder at once.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { SettingSource } from '@anthropic-ai/claude-agent-sdk/core';
import * as z from 'zod';
import { settingsIn } from '../../../agents/own-files';
import { readIfPresent } from '../../../system/files';
import { homeIn } from '../../../system/home';
import type { DriverContext } from '../../driver';

type Env = DriverContext['env'];

const OWN_FILES = ['.claude', '.mcp.json'];
const recordsSchema = z.object({
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: z.boolean().optional() })),
});

/** A folder's own settings count only if the user has trusted it in Claude. */
export function settingSourcesFor({ cwd, env, label, emit }: DriverContext): SettingSource[] {
  const folders = upFrom(realpathSync(cwd));
  if (!bringsSettings(folders, env) || isTrusted(folders, env)) return ['user', 'project', 'local'];
  const text =
    `You have not trusted this folder in ${label}, so its settings, hooks, MCP servers and CLAUDE.md are left out. ` +
    'To use them, run `claude` here in a terminal, trust the folder, and open a new chat.';
  emit({ type: 'notice', text });
  return ['user'];
}

function upFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...upFrom(parent)];
}

/** What is in the home directory is the user's own. */
function bringsSettings(folders: string[], env: Env): boolean {
  const home = existsSync(homeIn(env)) ? realpathSync(homeIn(env)) : null;
  return folders.some((folder) => folder !== home && OWN_FILES.some((name) => existsSync(path.join(folder, name))));
}

/** Trust covers what is under a folder, but not another repository there. A worktree has its repository's. */
function isTrusted(folders: string[], env: Env): boolean {
  try {
    const { projects } = recordsSchema.parse(settingsIn(env.CLAUDE_CONFIG_DIR || homeIn(env), '.claude.json'));
    const trusted = Object.keys(projects).filter((folder) => projects[folder]?.hasTrustDialogAccepted);
    const isRecorded = (folder: string | null) => trusted.some((one) => path.normalize(one) === folder);
    for (const folder of folders) {
      if (isRecorded(folder)) return true;
      if (existsSync(path.join(folder, '.git'))) return isRecorded(ownerOfWorktree(folder));
    }
  } catch {
    // What cannot be read grants nothing.
  }
  return false;
}

/** Any folder can say that it is a worktree, so the repository has to say so too. */
function ownerOfWorktree(folder: string): string | null {
  const marker = path.join(folder, '.git');
  const link = readIfPresent(marker)?.match(/^gitdir: (.*[/\\]\.git[/\\]worktrees[/\\].*)/)?.[1];
  if (!link) return null;
  const entry = realpathSync(path.resolve(folder, link));
  const linkBack = readIfPresent(path.join(entry, 'gitdir'))?.trim() ?? '';
  return path.resolve(entry, linkBack) === marker ? path.resolve(entry, '../../..') : null;
}
