// Where an agent's hooks go, and what stands in their way there.

import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { isSameFolder } from '../../git/project-folder';
import { isFolder } from '../../system/files';
import { homeIn } from '../../system/home';
import { findExecutable } from '../../terminals/executables';
import type { HookContext, HookedAgent, Site, Subject } from '../shared/install/types';

export function siteOf(agent: HookedAgent, { paths, env, project, cwd = project }: HookContext): Site {
  const userFolder = path.resolve(agent.userFolder(env));
  const folder = project === undefined ? userFolder : path.resolve(project, agent.projectFolder);
  return { paths, env, project, cwd, folder, userFolder };
}

export const subjectOf = (agent: HookedAgent, site: Site): Subject => ({
  agent: agent.name,
  label: agent.label,
  scope: site.project === undefined ? 'user' : 'project',
  file: agent.edits(site, null)[0].file,
});

const worksHere = (agent: HookedAgent) => process.platform !== 'win32' || agent.worksOnWindows === true;

/** Elsewhere the registered command would fail, and some agents stop at a failing hook. */
export function requireSupport(agent: HookedAgent): void {
  if (worksHere(agent)) return;
  throw new CodemuxError('refused', `the hooks for ${agent.label} need a POSIX shell; run both it and Codemux in WSL`);
}

/** A project's settings can be the user's own, and a change that is meant for one project must not reach those. */
export function requireOwnScope({ env, project, folder, userFolder }: Site): void {
  if (project === undefined || !(isSameFolder(project, homeIn(env)) || isSameFolder(folder, userFolder))) return;
  const remedy = "give --path a project's folder, or use --scope user";
  throw new CodemuxError('refused', `the settings in ${project} are your own, not a project's; ${remedy}`);
}

/** What starts the agent: its name, unless only an alias of the user's shell can find it. */
export function commandOf({ command, aliased }: HookedAgent, env: NodeJS.ProcessEnv): string {
  const find = (name: string) => findExecutable(name, env as Record<string, string>);
  return (aliased && !find(command) && find(aliased(env))) || command;
}

/** Whether the agent gets hooks without being named. */
export function isInUse(agent: HookedAgent, { env }: HookContext): boolean {
  if (!worksHere(agent)) return false;
  return agent.unasked ? agent.unasked === 'always' : isFolder(agent.userFolder(env));
}

export function problemAt(agent: HookedAgent, site: Site, obstacle = agent.obstacle?.(site)): string | null {
  return obstacle ? `${agent.label} will not run the hooks: ${obstacle}` : null;
}
