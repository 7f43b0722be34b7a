// Resume goes through the user's function or alias for an agent. The process table shows only what that gave to the
// agent, so this works back to what the user typed. Otherwise the agent would get the added options twice.
import path from 'node:path';
import { findExecutable } from '../environment';
import type { ShellState } from '../shell/scripted-shell';
import type { Resumable } from './resumable';
import { nameOf, type ResumeRules, withoutOption } from './resume-options';

const wordsOf = (text: string) => text.split(/[\s'"`()=]+/).filter(Boolean);

/** The words that a definition puts after the agent's name, in each of its commands. */
function argumentsIn(definition: string, name: string): string[] {
  return definition.split(/[\n;|&]/).flatMap((command) => {
    const words = wordsOf(command);
    const at = words.findIndex((word) => path.basename(word) === name);
    return at === -1 ? [] : words.slice(at + 1);
  });
}

/**
 * The command without what the definition adds. Null unless the agent was launched with all of that: the user may have
 * gone around an alias that gives the agent more access.
 */
function typedCommand(resumable: Resumable, name: string, added: string[], rules: ResumeRules): string[] | null {
  const omitted = resumable.omitted.flatMap((one) => (one.kind === 'option' ? one.name : []));
  let args = resumable.command.slice(1);
  for (const option of new Set(added.flatMap((word) => nameOf(word) ?? []))) {
    const { removed, rest } = withoutOption(args, option, rules);
    const isAdded =
      removed.length > 0 ? removed.flatMap(wordsOf).every((word) => added.includes(word)) : omitted.includes(option);
    if (!isAdded) return null;
    args = rest;
  }
  return [name, ...args];
}

/** `shell` is what a new shell has in the session's folder. What it sets up again no longer counts as omitted. */
export function asTyped(
  resumable: Resumable,
  launchEnv: Record<string, string> | null,
  shell: ShellState,
  rules: ResumeRules,
): Resumable {
  const omitted = resumable.omitted.filter((one) => {
    const isVariable = one.kind === 'variable' || one.kind === 'unset';
    return !isVariable || shell.env[one.name] !== launchEnv?.[one.name];
  });
  const [program = ''] = resumable.command;
  const name = path.basename(program);
  const definition = shell.definitions.get(name);
  // A program that the name does not lead to is another version, which the user started by its path.
  const isByName = [name, findExecutable(name, shell.env)].includes(program) || definition?.includes(`/${name}`);
  if (!definition || !isByName) return { ...resumable, omitted };
  const added = argumentsIn(definition, name);
  const command = typedCommand(resumable, name, added, rules);
  if (!command) return { ...resumable, omitted };
  const mentioned = definition.split(/[^\w.-]+/);
  const isRepeated = (one: Resumable['omitted'][number]) =>
    'name' in one && (one.kind === 'option' ? added : mentioned).includes(one.name);
  return { ...resumable, command, as_typed: true, omitted: omitted.filter((one) => !isRepeated(one)) };
}
