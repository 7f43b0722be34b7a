// Installs the skill that teaches an agent the `codemux` command. It is one file among the user's own skills.
import path from 'node:path';
import skill from '../../../hooks/skill/SKILL.md?raw';
import { CodemuxError } from '../../../protocol/errors';
import { ownedFile } from '../shared/install/edits/owned-file';
import type { HookContext, HookedAgent } from '../shared/install/types';
import { ADDING, type ChangeOptions, changeFiles, REMOVING } from './file-change';
import { locationOf } from './location';

export const SKILL: string = skill;

/** The result of adding or removing the skill, or the entry of the MCP server. */
export interface AdditionChange {
  agent: string;
  label: string;
  file: string;
  changed: boolean;
}

export const takesSkills = ({ skillFolder }: HookedAgent): boolean => skillFolder !== undefined;

export function changeSkill(
  agent: HookedAgent,
  context: HookContext,
  { wanted, ...options }: ChangeOptions & { wanted: boolean },
): AdditionChange {
  const { name, label, skillFolder } = agent;
  if (skillFolder === undefined) {
    throw new CodemuxError('refused', `Codemux does not know where ${label} keeps skills; use codemux skill print`);
  }
  const file = path.join(locationOf(agent, context).folder, skillFolder, 'codemux', 'SKILL.md');
  const changes = changeFiles(context.paths, [ownedFile(file, SKILL)], wanted ? ADDING : REMOVING, options);
  return { agent: name, label, file, changed: changes.length > 0 };
}
