// Installs and uninstalls an agent's hooks.
import { CodemuxError } from '../../../protocol/errors';
import { readConfig, withFileErrors } from '../shared/install/config-file';
import type { Edit } from '../shared/install/edits/edit';
import { optedOut, reportsEverywhere } from '../shared/install/records';
import type { HookContext, HookedAgent, HookTarget } from '../shared/install/types';
import { agentVersion } from '../shared/install/version';
import { ADDING, type ChangeOptions, changeFiles, type FileChange, REMOVING } from './file-change';
import { commandOf, locationOf, problemAt, requireOwnScope, requireSupport, targetOf } from './location';
import { locationInMode, rememberMode, requireAnswerable } from './mode';
import {
  adviceOnRemainingAnswerHooks,
  adviceOnRemainingHooks,
  deleteInstalledFileRecord,
  recordInstalledFile,
} from './places';

export interface HookChange extends HookTarget {
  action: 'installed' | 'updated' | 'removed' | 'unchanged';
  /** The backup of `file`. */
  backup: string | null;
  /** Every file that changed. */
  files: FileChange[];
  /** Why the agent will not run the hooks even though they are installed. */
  problem: string | null;
  advice: string | null;
}

interface InstallOptions extends ChangeOptions {
  /**
   * Whether the agent also reports its status from outside Codemux's panes. If omitted, the current setting is kept.
   */
  everywhere?: boolean;
  /** Whether the user can answer the agent's questions in Codemux. If omitted, the current setting is kept. */
  ask?: boolean;
}

const isPresent = ({ file, isIn }: Edit) => withFileErrors(file, () => isIn(readConfig(file).text ?? ''));

const changeOf = (target: HookTarget, action: HookChange['action'], files: FileChange[]): HookChange => ({
  ...target,
  action: files.length > 0 ? action : 'unchanged',
  backup: files.find(({ file }) => file === target.file)?.backup ?? null,
  files,
  problem: null,
  advice: null,
});

const versionFor = async (agent: HookedAgent, { env }: HookContext) =>
  agent.needsVersion ? agentVersion(agent, commandOf(agent, env), env) : null;

export async function install(
  agent: HookedAgent,
  context: HookContext,
  options: InstallOptions = {},
): Promise<HookChange> {
  requireSupport(agent);
  if (agent.paneless && options.everywhere) {
    throw new CodemuxError('refused', `${agent.label} reports no status`, { cli: 'leave out --everywhere' });
  }
  if (options.ask) requireAnswerable(agent);
  const { paths, project } = context;
  const version = await versionFor(agent, context);
  // Read the answering mode (whether the hooks wait for the user's answers) only after the `await` above. The user may
  // have switched it while the agent was being asked for its version.
  const location = locationInMode(agent, context, options.ask);
  requireOwnScope(location);
  const target = targetOf(agent, location);
  const edits = agent.edits(location, version);
  const action = isPresent(edits[0]) ? 'updated' : 'installed';
  const files = changeFiles(paths, [...edits].reverse(), ADDING, options).reverse();
  if (!options.dryRun) {
    if (files.length > 0) recordInstalledFile(context, target);
    if (project === undefined) optedOut.set(paths, agent.name, false);
    if (options.everywhere !== undefined) reportsEverywhere.set(paths, agent.name, options.everywhere);
    if (options.ask !== undefined && project === undefined) rememberMode(agent, context, options.ask);
  }
  const advice = [
    files.length > 0 && agent.advice?.(location),
    options.ask !== undefined && agent.answering?.steps?.(location, options.ask),
    ...(options.ask === false ? adviceOnRemainingAnswerHooks(agent, context, target) : []),
  ];
  return {
    ...changeOf(target, action, files),
    problem: problemAt(agent, location),
    advice: advice.filter(Boolean).join('\n') || null,
  };
}

function hasUserHooks(agent: HookedAgent, { paths, env }: HookContext): boolean {
  try {
    return isPresent(agent.edits(locationOf(agent, { paths, env }), null)[0]);
  } catch {
    return false;
  }
}

export function uninstall(agent: HookedAgent, context: HookContext, options: ChangeOptions = {}): HookChange {
  const { paths, project } = context;
  const location = locationOf(agent, context);
  requireOwnScope(location);
  // Record the user's choice first, so that it holds even if a file cannot be edited.
  if (!options.dryRun) {
    if (project === undefined) optedOut.set(paths, agent.name, true);
    if (project === undefined) rememberMode(agent, context, null);
    if (project === undefined || !hasUserHooks(agent, context)) reportsEverywhere.set(paths, agent.name, false);
  }
  const files = changeFiles(paths, agent.edits(location, null), REMOVING, options);
  const target = targetOf(agent, location);
  if (!options.dryRun) deleteInstalledFileRecord(context, target);
  const remaining = project === undefined ? adviceOnRemainingHooks(agent, context, target) : [];
  const steps = project === undefined && agent.answering?.steps?.(location, false);
  return { ...changeOf(target, 'removed', files), advice: [...remaining, steps].filter(Boolean).join('\n') || null };
}

/**
 * The text that each settings file would have if it held only Codemux's entries. This is for users who edit their
 * settings by hand.
 */
export async function printedFiles(agents: HookedAgent[], context: HookContext, ask?: boolean) {
  const edits = await Promise.all(
    agents.map(async (agent) => agent.edits(locationInMode(agent, context, ask), await versionFor(agent, context))),
  );
  return edits
    .flat()
    .map(({ file, add }) => ({ file, text: add('') }))
    .filter(({ text }) => text !== '');
}

/** Returns the text of `printedFiles`. If there are several files, each has its name as a heading. */
export async function print(agents: HookedAgent | HookedAgent[], context: HookContext, ask?: boolean): Promise<string> {
  const files = await printedFiles([agents].flat(), context, ask);
  return files.map(({ file, text }) => (files.length > 1 ? `==> ${file} <==\n${text}` : text)).join('\n');
}
