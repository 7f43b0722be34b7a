// Recovers the command that the user typed from an agent's arguments, by removing what the user's shell function or
// alias added. Resume runs that function or alias again, so the agent would otherwise get those options twice.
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
 * The command without the options that the function or alias adds. Null unless the agent was launched with all of them:
 * the user may have bypassed an alias that gives the agent more access.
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

/**
 * `shell` describes a new shell in the session's folder. Variables and options that this shell supplies again are
 * removed from `omitted`.
 */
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
  // If the command's name resolves to a different file, the user started another version by its path.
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
