// Puts an agent's hooks in, and takes them out.
import { CodemuxError } from '../../../protocol/errors';
import { explaining, readConfig } from '../shared/install/config-file';
import type { Edit } from '../shared/install/edits/edit';
import { optedOut, reportsEverywhere } from '../shared/install/records';
import type { HookContext, HookedAgent, Subject } from '../shared/install/types';
import { programVersion } from '../shared/install/version';
import { ADDING, type ChangeOptions, changeFiles, type FileChange, REMOVING } from './file-change';
import { rememberMode, requireAnswerable, siteInMode } from './mode';
import { forgetPlace, remainingAnswering, remainingHooks, rememberPlace } from './places';
import { commandOf, problemAt, requireOwnScope, requireSupport, siteOf, subjectOf } from './site';

export interface HookChange extends Subject {
  action: 'installed' | 'updated' | 'removed' | 'unchanged';
  /** That of `file`. */
  backup: string | null;
  /** Every file that changed. */
  files: FileChange[];
  /** Why the agent will not run the hooks although they are there. */
  problem: string | null;
  advice: string | null;
}

interface InstallOptions extends ChangeOptions {
  /** Whether the agent also reports from outside Codemux's panes. When left out, that stays as it is. */
  everywhere?: boolean;
  /** Whether its questions can be answered in Codemux. When left out, that stays as it is. */
  ask?: boolean;
}

const isPresent = ({ file, isIn }: Edit) => explaining(file, () => isIn(readConfig(file).text ?? ''));

const changeOf = (subject: Subject, action: HookChange['action'], files: FileChange[]): HookChange => ({
  ...subject,
  action: files.length > 0 ? action : 'unchanged',
  backup: files.find(({ file }) => file === subject.file)?.backup ?? null,
  files,
  problem: null,
  advice: null,
});

const versionFor = async (agent: HookedAgent, { env }: HookContext) =>
  agent.needsVersion ? programVersion(commandOf(agent, env), env) : null;

export async function install(
  agent: HookedAgent,
  context: HookContext,
  options: InstallOptions = {},
): Promise<HookChange> {
  requireSupport(agent);
  if (agent.paneless && options.everywhere) {
    throw new CodemuxError('refused', `${agent.label} reports no status; leave out --everywhere`);
  }
  if (options.ask) requireAnswerable(agent);
  const { paths, project } = context;
  const version = await versionFor(agent, context);
  // Only now, since the mode may have been switched while the agent was asked for its version.
  const site = siteInMode(agent, context, options.ask);
  requireOwnScope(site);
  const subject = subjectOf(agent, site);
  const edits = agent.edits(site, version);
  const action = isPresent(edits[0]) ? 'updated' : 'installed';
  const files = changeFiles(paths, [...edits].reverse(), ADDING, options).reverse();
  if (!options.dryRun) {
    if (files.length > 0) rememberPlace(context, subject);
    if (project === undefined) optedOut.set(paths, agent.name, false);
    if (options.everywhere !== undefined) reportsEverywhere.set(paths, agent.name, options.everywhere);
    if (options.ask !== undefined && project === undefined) rememberMode(agent, context, options.ask);
  }
  const advice = [
    files.length > 0 && agent.advice?.(site),
    options.ask !== undefined && agent.answering?.steps?.(site, options.ask),
    ...(options.ask === false ? remainingAnswering(agent, context, subject) : []),
  ];
  return {
    ...changeOf(subject, action, files),
    problem: problemAt(agent, site),
    advice: advice.filter(Boolean).join('\n') || null,
  };
}

function hasUserHooks(agent: HookedAgent, { paths, env }: HookContext): boolean {
  try {
    return isPresent(agent.edits(siteOf(agent, { paths, env }), null)[0]);
  } catch {
    return false;
  }
}

export function uninstall(agent: HookedAgent, context: HookContext, options: ChangeOptions = {}): HookChange {
  const { paths, project } = context;
  const site = siteOf(agent, context);
  requireOwnScope(site);
  // First, so that the choice stands even when a file has to be edited by hand.
  if (!options.dryRun) {
    if (project === undefined) optedOut.set(paths, agent.name, true);
    if (project === undefined) rememberMode(agent, context, null);
    if (project === undefined || !hasUserHooks(agent, context)) reportsEverywhere.set(paths, agent.name, false);
  }
  const files = changeFiles(paths, agent.edits(site, null), REMOVING, options);
  const subject = subjectOf(agent, site);
  if (!options.dryRun) forgetPlace(context, subject);
  const remaining = project === undefined ? remainingHooks(agent, context, subject) : [];
  const steps = project === undefined && agent.answering?.steps?.(site, false);
  return { ...changeOf(subject, 'removed', files), advice: [...remaining, steps].filter(Boolean).join('\n') || null };
}

/** The files with nothing but Codemux's entries, for those who manage theirs by hand. */
export async function printedFiles(agents: HookedAgent[], context: HookContext, ask?: boolean) {
  const edits = await Promise.all(
    agents.map(async (agent) => agent.edits(siteInMode(agent, context, ask), await versionFor(agent, context))),
  );
  return edits
    .flat()
    .map(({ file, add }) => ({ file, text: add('') }))
    .filter(({ text }) => text !== '');
}

/** One file as it is; several, each under its name. */
export async function print(agents: HookedAgent | HookedAgent[], context: HookContext, ask?: boolean): Promise<string> {
  const files = await printedFiles([agents].flat(), context, ask);
  return files.map(({ file, text }) => (files.length > 1 ? `==> ${file} <==\n${text}` : text)).join('\n');
}
