// Puts Codemux's entries into one agent's settings file, takes them out, and says how they stand.
import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError, messageOf } from '../../protocol/errors';
import { readIfPresent } from '../system/files';
import type { HomePaths } from '../system/home';
import { backUp, fingerprint } from './backups';
import { type ConfigFile, isReadOnly, readConfig, replaceConfig } from './config-file';
import { registeredEvents, withHooks, withoutHooks } from './hook-table';
import { TextFault } from './json-text';
import { forgetOrigin, isOptedOut, type Origin, readOrigin, saveOrigin, setOptedOut } from './records';
import type { HookContext, HookedAgent } from './types';

/** Another writer gets in between a read and a write rarely, and hardly ever twice. */
const MAX_ATTEMPTS = 5;

interface Subject {
  agent: string;
  label: string;
  scope: 'user' | 'project';
  file: string;
}

export interface HookChange extends Subject {
  action: 'installed' | 'updated' | 'removed' | 'unchanged';
  backup: string | null;
  /** Why the agent will not run the hooks although they are there. */
  problem: string | null;
}

export interface HookStatus extends Subject {
  /** `uninstalled` is absent by the user's choice, and `ignored` is present but not run by the agent. */
  state: 'installed' | 'outdated' | 'ignored' | 'missing' | 'uninstalled' | 'unreadable';
  agent_version: string | null;
  events: string[];
  problem: string | null;
}

type Outcome = Omit<HookChange, keyof Subject>;

const subjectOf = (agent: HookedAgent, context: HookContext): Subject => ({
  agent: agent.name,
  label: agent.label,
  scope: context.project === undefined ? 'user' : 'project',
  file: agent.settingsFile(context),
});

function explain(file: string, error: unknown): CodemuxError {
  if (error instanceof CodemuxError) return error;
  if (error instanceof TextFault) {
    return new CodemuxError('storage', `${file}, line ${error.line}: ${error.message}; mend it and try again`);
  }
  return new CodemuxError('storage', `cannot use ${file}: ${messageOf(error)}`);
}

function problemWith(agent: HookedAgent, file: string, text: string): string | null {
  const obstacle = agent.obstacle(text);
  return obstacle && `${agent.label} will not run the hooks in ${file}: ${obstacle}`;
}

/** Runs `attempt` on the file's content, and again whenever it gives null for having lost a race. */
function edit(subject: Subject, attempt: (config: ConfigFile) => Outcome | null): HookChange {
  try {
    for (let count = 0; count < MAX_ATTEMPTS; count++) {
      const outcome = attempt(readConfig(subject.file));
      if (outcome) return { ...subject, ...outcome };
    }
  } catch (error) {
    throw explain(subject.file, error);
  }
  throw new CodemuxError('storage', `another program keeps writing ${subject.file}; try again`);
}

function requireWritable(file: string, config: ConfigFile): void {
  if (!isReadOnly(config)) return;
  const remedy = 'make it writable, or edit it yourself (`codemux hooks print` shows the entries)';
  throw new CodemuxError('refused', `${file} is read-only; ${remedy}`);
}

function rememberOrigin(paths: HomePaths, { target, text }: ConfigFile, backup: string | null, after: string): void {
  const earlier = readOrigin(paths, target);
  const remainder = fingerprint(withoutHooks(after));
  if (text === null || registeredEvents(text).length === 0) {
    saveOrigin(paths, target, { backup, remainder, had_folder: existsSync(path.dirname(target)) });
  } else if (earlier?.remainder === fingerprint(withoutHooks(text))) {
    // An update may fill an empty list of the user's that the first install left alone, which changes the remainder.
    saveOrigin(paths, target, { ...earlier, remainder });
  }
}

export async function install(agent: HookedAgent, context: HookContext, { dryRun = false } = {}): Promise<HookChange> {
  const { paths } = context;
  const subject = subjectOf(agent, context);
  const version = await agent.version(context.env);

  const change = edit(subject, (config) => {
    const before = config.text ?? '';
    const registered = registeredEvents(before);
    const after = withHooks(before, agent.registration(version, registered));
    const problem = problemWith(agent, subject.file, after);
    if (after === before) return { action: 'unchanged', backup: null, problem };
    requireWritable(subject.file, config);
    const action = registered.length > 0 ? 'updated' : 'installed';
    if (dryRun) return { action, backup: null, problem };

    const backup = config.text === null ? null : backUp(paths, subject.file, config.text);
    rememberOrigin(paths, config, backup, after);
    return replaceConfig(config, after) ? { action, backup, problem } : null;
  });
  if (!dryRun && subject.scope === 'user') setOptedOut(paths, agent.name, false);
  return change;
}

/**
 * Removing entries cannot tell whether the file, or an empty `hooks` in it, was there before. The origin can,
 * and is used as long as the user has changed nothing else.
 */
function restoredText(remainder: string, origin: Origin | null): string | null {
  if (origin?.remainder !== fingerprint(remainder)) return remainder;
  return origin.backup === null ? null : (readIfPresent(origin.backup) ?? remainder);
}

function restore(paths: HomePaths, config: ConfigFile, remainder: string): boolean {
  const origin = readOrigin(paths, config.target);
  if (!replaceConfig(config, restoredText(remainder, origin))) return false;
  const folder = path.dirname(config.target);
  if (origin && !origin.had_folder && readdirSync(folder).length === 0) rmdirSync(folder);
  forgetOrigin(paths, config.target);
  return true;
}

export function uninstall(agent: HookedAgent, context: HookContext, { dryRun = false } = {}): HookChange {
  const { paths } = context;
  const subject = subjectOf(agent, context);
  // First, so that the choice stands even when the file has to be edited by hand.
  if (!dryRun && subject.scope === 'user') setOptedOut(paths, agent.name, true);

  return edit(subject, (config) => {
    const before = config.text ?? '';
    const remainder = withoutHooks(before);
    if (remainder === before) return { action: 'unchanged', backup: null, problem: null };
    requireWritable(subject.file, config);
    if (dryRun) return { action: 'removed', backup: null, problem: null };
    const backup = backUp(paths, subject.file, before);
    return restore(paths, config, remainder) ? { action: 'removed', backup, problem: null } : null;
  });
}

export async function status(agent: HookedAgent, context: HookContext): Promise<HookStatus> {
  const subject = subjectOf(agent, context);
  const version = await agent.version(context.env);
  const report = (state: HookStatus['state'], events: string[] = [], problem: string | null = null) => ({
    ...subject,
    state,
    agent_version: version,
    events,
    problem,
  });
  try {
    const text = readConfig(subject.file).text ?? '';
    const events = registeredEvents(text);
    const isCurrent = withHooks(text, agent.registration(version, events)) === text;
    if (events.length === 0) {
      return report(subject.scope === 'user' && isOptedOut(context.paths, agent.name) ? 'uninstalled' : 'missing');
    }
    const problem = problemWith(agent, subject.file, text);
    if (problem) return report('ignored', events, problem);
    return report(isCurrent ? 'installed' : 'outdated', events);
  } catch (error) {
    return report('unreadable', [], explain(subject.file, error).message);
  }
}

/** A settings file with nothing but Codemux's entries, for those who manage theirs by hand. */
export async function print(agent: HookedAgent, { env }: HookContext): Promise<string> {
  return withHooks('', agent.registration(await agent.version(env), []));
}
