// Runs the user's shell with a script in place of a prompt: to learn what it sets up in a folder, or to call a function.
import path from 'node:path';
import { shellQuote } from '../../../protocol/text';
import { writeAtomically } from '../../system/files';
import { ensurePrivateFolder } from '../../system/home';
import { NOT_FOUND_HANDLER } from '../environment';
import { askShell, PRINT_VARIABLES } from '../environment/ask-shell';
import { multiplexerMarks } from '../environment/multiplexer-marks';
import { type Dialect, FOLDER_VARIABLE, isPlainName } from './dialects';

type Variables = Record<string, string>;

export interface UserShell {
  file: string;
  dialect: Dialect;
}

export interface ShellState {
  /** The variables that a command would get at the shell's first prompt. */
  env: Variables;
  /** The text of each of the given names that is a function or an alias. */
  definitions: Map<string, string>;
}

/** The exported function that finds `codemux`. Debian's `/bin/sh` drops it, as it drops every name that is no identifier. */
const handlerIn = ({ [NOT_FOUND_HANDLER]: handler }: Variables): Variables =>
  handler ? { [NOT_FOUND_HANDLER]: handler } : {};

function scriptOf(dialect: Dialect, marks: Variables, commands: string[]): string {
  const { forgetHistory = [], enterFolder, unset } = dialect;
  const before = [forgetHistory, Object.keys(marks).map(unset), enterFolder, unset(FOLDER_VARIABLE)];
  return [...before.flat(), ...commands].join('; ');
}

/** Opens the shell in `cwd`, and asks about these commands. If the shell fails, gives `env` and no definitions. */
export async function inspectShell(
  { file, dialect }: UserShell,
  { cwd, env, names, timeLimitMs }: { cwd: string; env: Variables; names: string[]; timeLimitMs: number },
): Promise<ShellState> {
  const asked = names.filter(isPlainName).map((name, index) => ({ name, variable: `CODEMUX_DEFINITION_${index}` }));
  const marks = multiplexerMarks(env);
  const exports = asked.map(({ name, variable }) => dialect.exportDefinition(variable, name));
  const args = dialect.scriptArguments(scriptOf(dialect, marks, [...exports, PRINT_VARIABLES]));
  const start = { ...env, ...marks, [FOLDER_VARIABLE]: cwd };
  const found = await askShell(file, args, { cwd, env: start, timeLimitMs }).catch(() => ({ ...env }));
  const definitions = new Map<string, string>();
  for (const { name, variable } of asked) {
    if (found[variable]) definitions.set(name, found[variable]);
    delete found[variable];
  }
  return { env: { ...handlerIn(env), ...found }, definitions };
}

/** Writes a program into `folder` that calls the shell's function or alias `name`, and gives the program's path. */
export function writeCaller({ file, dialect }: UserShell, name: string, env: Variables, folder: string): string {
  const marks = multiplexerMarks(env);
  // The start-up files must neither read a chat's messages nor print among them, so only the call gets the real streams.
  const [setAside, restore] = dialect.redirectsDescriptors
    ? [' 7<&0 8>&1 9>&2 </dev/null >/dev/null 2>&1', ' <&7 >&8 2>&9']
    : ['', ''];
  const handler = Object.entries(handlerIn(env)).map((pair) => pair.join('='));
  const shell = [
    '/usr/bin/env',
    ...handler,
    file,
    ...dialect.scriptArguments(scriptOf(dialect, marks, [dialect.call(name) + restore])),
  ];
  const variables = Object.entries(marks).map(([variable, value]) => `${variable}=${shellQuote(value)}`);
  const script = [
    '#!/bin/sh',
    `export ${[`${FOLDER_VARIABLE}="$PWD"`, ...variables].join(' ')}`,
    `exec ${shell.map(shellQuote).join(' ')} "$@"${setAside}\n`,
  ];
  ensurePrivateFolder(folder);
  const program = path.join(folder, name);
  writeAtomically(program, script.join('\n'), 0o700);
  return program;
}
