// What is needed to resume an agent's session: its folder and options, but never its prompt or a secret. An option that
// is left out may have been a restriction, so it is listed, and the user must agree to go on without it.
import path from 'node:path';
import * as z from 'zod';
import type { Manifest } from '../../agents/manifests';
import type { AgentLaunch } from './agent-launch';
import { type ResumeRules, sortOptions } from './resume-options';
import { sortVariables } from './resume-variables';

const omissionSchema = z.union([
  z.object({ kind: z.enum(['option', 'variable', 'unset', 'wrapper']), name: z.string() }),
  z.object({ kind: z.enum(['unread_options', 'unread_variables', 'unrecorded']) }),
]);
type Omission = z.infer<typeof omissionSchema>;

export const resumableSchema = z.object({
  agent: z.string(),
  session: z.string(),
  title: z.string().optional(),
  command: z.array(z.string()).min(1),
  /** The command is what the user typed, so it goes through the shell's function or alias of that name. */
  as_typed: z.boolean().optional(),
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
  /** The first release left options out without recording which. */
  omitted: z.array(omissionSchema).default([{ kind: 'unrecorded' }]),
  /** The process that all this was read from. */
  source: z.object({ pid: z.int(), started: z.string() }).optional(),
});
export type Resumable = z.infer<typeof resumableSchema>;

function describe(omission: Omission): string {
  switch (omission.kind) {
    case 'option':
      return omission.name;
    case 'variable':
      return `the variable ${omission.name}`;
    case 'unset':
      return `the removal of the variable ${omission.name}`;
    case 'wrapper':
      return `the program ${omission.name} that it ran under`;
    case 'unread_options':
      return 'any launch options (they could not be read)';
    case 'unread_variables':
      return 'any variables of its own (they could not be read)';
    case 'unrecorded':
      return 'any options or variables that an earlier Codemux did not record';
  }
}

/** What a resumed session would lack, in words for the user. */
export const omissionsOf = ({ omitted }: Resumable): string[] => omitted.map(describe);

/** Whether nothing of the launch has been read yet. */
export const isUnread = ({ omitted }: Resumable): boolean =>
  ['unread_options', 'unread_variables'].every((kind) => omitted.some((omission) => omission.kind === kind));

const named = (kind: 'option' | 'variable' | 'unset' | 'wrapper', names: string[]): Omission[] =>
  names.map((name) => ({ kind, name }));

function commandOf(
  { commandLine }: AgentLaunch,
  [name, ...otherNames]: [string, ...string[]],
  rules: ResumeRules,
): { words: string[]; omitted: Omission[] } {
  if (!commandLine || commandLine.accuracy === 'overwritten')
    return { words: [name], omitted: [{ kind: 'unread_options' }] };
  const { argv, accuracy } = commandLine;
  // The agent's name is the second word if an interpreter such as node runs it. Another of its names may start another
  // version of it, so the name is repeated as it was.
  const index = argv.slice(0, 2).findIndex((word) => [name, ...otherNames].includes(path.basename(word)));
  const isSplit = accuracy === 'split';
  const { repeated, omitted } = sortOptions(argv.slice(Math.max(index, 0) + 1), rules, isSplit);
  const program = argv[index] ?? name;
  // If the command line was split at spaces, a relative path may be only the end of a path that has a space in it.
  return {
    words: [isSplit && !path.isAbsolute(program) ? name : program, ...repeated],
    omitted: named('option', omitted),
  };
}

/**
 * Builds the record needed to resume a session. `pane` gives the folder and the environment variables that a command
 * gets in the pane by default.
 */
export function resumableFrom(
  manifest: Manifest,
  session: string,
  launch: AgentLaunch,
  pane: { cwd: string; env: Record<string, string> },
): Resumable | null {
  const { agent, command = agent, resume } = manifest;
  // The id goes on a command line, so it must not look like an option.
  if (!resume || !/^\w[\w.:-]*$/.test(session)) return null;
  const { words, omitted } = commandOf(launch, [command, ...manifest.processes], resume);
  const variables = launch.env && sortVariables(launch.env, pane.env, resume.env);
  return {
    agent,
    session,
    command: [...words, ...resume.args.map((word) => word.replace('{session}', session))],
    cwd: launch.cwd ?? pane.cwd,
    env: variables?.repeated ?? {},
    omitted: [
      ...named('wrapper', [...new Set(launch.wrappers)]),
      ...omitted,
      ...(variables
        ? [...named('variable', variables.changed), ...named('unset', variables.removed)]
        : [{ kind: 'unread_variables' } as const]),
    ],
  };
}
