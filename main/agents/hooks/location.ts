// Finds where an agent's hooks go, and what would prevent them from running there.

import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { isSameFolder } from '../../git/project-folder';
import { isFolder } from '../../system/files';
import { homeIn } from '../../system/home';
import { findExecutable } from '../../terminals/executables';
import type { HookContext, HookedAgent, HookLocation, HookTarget } from '../shared/install/types';

export function locationOf(agent: HookedAgent, { paths, env, project, cwd = project }: HookContext): HookLocation {
  const userFolder = path.resolve(agent.userFolder(env));
  const folder = project === undefined ? userFolder : path.resolve(project, agent.projectFolder);
  return { paths, env, project, cwd, folder, userFolder };
}

export const targetOf = (agent: HookedAgent, location: HookLocation): HookTarget => ({
  agent: agent.name,
  label: agent.label,
  scope: location.project === undefined ? 'user' : 'project',
  file: agent.edits(location, null)[0].file,
});

const worksHere = (agent: HookedAgent) => process.platform !== 'win32' || agent.worksOnWindows === true;

/**
 * Throws if the agent's hooks cannot run on this system. Without a POSIX shell the registered command would fail, and
 * some agents stop at a failing hook.
 */
export function requireSupport(agent: HookedAgent): void {
  if (worksHere(agent)) return;
  throw new CodemuxError('refused', `the hooks for ${agent.label} need a POSIX shell; run both it and Codemux in WSL`);
}

/**
 * Refuses a project whose settings are the user's own, such as the home directory. A change meant for one project must
 * not apply everywhere.
 */
export function requireOwnScope({ env, project, folder, userFolder }: HookLocation): void {
  if (project === undefined || !(isSameFolder(project, homeIn(env)) || isSameFolder(folder, userFolder))) return;
  const remedy = "give --path a project's folder, or use --scope user";
  throw new CodemuxError('refused', `the settings in ${project} are your own, not a project's; ${remedy}`);
}

/** The agent's command. If that is not on the PATH, the program that the user's shell alias would run. */
export function commandOf({ command, aliasedProgram }: HookedAgent, env: NodeJS.ProcessEnv): string {
  const find = (name: string) => findExecutable(name, env as Record<string, string>);
  return (aliasedProgram && !find(command) && find(aliasedProgram(env))) || command;
}

/** Whether the agent gets hooks by default, without the user naming it. */
export function isInUse(agent: HookedAgent, { env }: HookContext): boolean {
  if (!worksHere(agent)) return false;
  return agent.installByDefault ? agent.installByDefault === 'always' : isFolder(agent.userFolder(env));
}

export function problemAt(
  agent: HookedAgent,
  location: HookLocation,
  obstacle = agent.obstacle?.(location),
): string | null {
  return obstacle ? `${agent.label} will not run the hooks: ${obstacle}` : null;
}
