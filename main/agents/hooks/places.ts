// Records each settings file in which hooks were installed. An uninstall handles only one file, and uses these records
// to tell the user about the others.
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { shellQuote } from '../../../protocol/text';
import type { HomePaths } from '../../system/home';
import { fingerprint } from '../shared/install/backups';
import { peek, peekText } from '../shared/install/peek';
import { writeRecord } from '../shared/install/records';
import type { HookContext, HookedAgent, HookTarget } from '../shared/install/types';
import { locationOf } from './location';

const placeSchema = z.object({ version: z.literal(1), file: z.string(), project: z.string().optional() });
type Place = z.infer<typeof placeSchema>;

const folderOf = (paths: HomePaths, agent: string) => path.join(paths.hooks, 'places', agent);
const recordOf = (paths: HomePaths, { agent, file }: HookTarget) =>
  path.join(folderOf(paths, agent), `${fingerprint(file)}.json`);

export const recordInstalledFile = ({ paths, project }: HookContext, target: HookTarget): void =>
  writeRecord(recordOf(paths, target), { file: target.file, project });

export const deleteInstalledFileRecord = ({ paths }: HookContext, target: HookTarget): void =>
  rmSync(recordOf(paths, target), { force: true });

/** When Codemux last changed the hooks of this agent, in Unix milliseconds. Zero if it never has. */
export const hooksChangedAt = (paths: HomePaths, agent: string): number =>
  statSync(folderOf(paths, agent), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function placesOf({ name }: HookedAgent, paths: HomePaths): Place[] {
  const folder = folderOf(paths, name);
  const records = existsSync(folder) ? readdirSync(folder) : [];
  return records.flatMap((record) => placeSchema.safeParse(peek(path.join(folder, record), [])).data ?? []);
}

function stillHasHooks(agent: HookedAgent, context: HookContext, { file, project }: Place): boolean {
  try {
    return agent.edits(locationOf(agent, { ...context, project }), null)[0].isIn(peekText(file));
  } catch {
    // The file cannot be parsed, so assume that the hooks are still in it.
    return true;
  }
}

/** A sentence for each other file that has the agent's hooks, with the way to remove them. */
export function adviceOnRemainingHooks(agent: HookedAgent, context: HookContext, except: HookTarget): string[] {
  return placesOf(agent, context.paths)
    .filter((place) => place.file !== except.file && stillHasHooks(agent, context, place))
    .map(({ file, project }) => {
      const command = `codemux hooks uninstall ${agent.name}`;
      const how = project
        ? `\`${command} --path ${shellQuote(project)}\``
        : `\`${command}\` with the variables that make ${agent.label} use that file`;
      return `Codemux's hooks for ${agent.label} remain in ${file}; to remove them, run ${how}.`;
    });
}

/** A sentence for each other scope in which the agent's hooks still wait for answers, with the way to end that. */
export function adviceOnRemainingAnswerHooks(agent: HookedAgent, context: HookContext, except: HookTarget): string[] {
  return placesOf(agent, context.paths)
    .filter(({ file, project }) => file !== except.file && project !== context.project)
    .filter(({ project }) => agent.answering?.isOn(locationOf(agent, { ...context, project })))
    .map(({ file, project }) => {
      const command = `codemux hooks install ${agent.name} --notify-only${project ? ` --path ${shellQuote(project)}` : ''}`;
      return `Answering stays on in ${file}; to turn it off there, run \`${command}\`.`;
    });
}
