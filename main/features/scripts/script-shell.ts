// Turns a command's text into a process with the environment that the user's shell has in that folder.
// A repository's commands are shared by people with different shells, so they are bash commands, and no alias applies.
import { SCRIPT_VARIABLE, type ScriptName } from '../../../protocol/project-commands';
import { shellQuote } from '../../../protocol/text';
import { findExecutable } from '../../panes/environment';
import type { Launcher, LaunchRequest } from '../../panes/launcher';

const MAX_NAMES = 40;
/** The first word of each step of a command. */
const STEP_NAME = /(?<=^|[;&|({\n]|\b(?:if|then|else|do)\s)\s*([\w.-]+)/g;

/**
 * Without a trap, the shell replaces itself with a lone command. If that closes the terminal before it exits, as cp
 * does, it may be ended by SIGHUP, and its exit code is lost.
 */
const KEEP_SHELL = 'trap : EXIT; ';

export interface Script {
  name: ScriptName;
  text: string;
  cwd: string;
}

export type ScriptLaunch = Required<Pick<LaunchRequest, 'command' | 'cwd' | 'env'>>;

function interpreterIn(env: Record<string, string>): string[] {
  if (process.platform !== 'win32') return [findExecutable('bash', env) ?? '/bin/sh', '-c', '--'];
  // On Windows `bash` may be WSL's. Git brings an `sh`.
  const sh = findExecutable('sh', env);
  return sh ? [sh, '-c', '--'] : [findExecutable('pwsh', env) ?? 'powershell', '-NoLogo', '-Command'];
}

/** `paneVariables` are those that a new shell of the workspace starts with. */
export async function launchOf(
  { agentShell }: Launcher,
  { name, text, cwd }: Script,
  paneVariables: Record<string, string>,
): Promise<ScriptLaunch> {
  const place = { cwd, env: { ...paneVariables, [SCRIPT_VARIABLE]: name } };
  const names = [...new Set([...text.matchAll(STEP_NAME)].map(([, word = '']) => word))].slice(0, MAX_NAMES);
  const { env, definitions } = await agentShell.inspect(names, place);
  // A function, such as nvm, exists only inside the user's shell.
  const evaluator = [...definitions.values()].some((one) => one.includes('()')) && agentShell.evaluator(place.env);
  if (!evaluator) {
    const interpreter = interpreterIn(env);
    const keepsShell = name !== 'run' && process.platform !== 'win32';
    return { command: [...interpreter, keepsShell ? KEEP_SHELL + text : text], cwd, env };
  }
  return { command: [evaluator, `(unalias -m '*' 2>/dev/null || unalias -a; eval ${shellQuote(text)})`], ...place };
}

export async function launchWithoutPane(launcher: Launcher, workspaceId: string, script: Script) {
  return launchOf(launcher, script, await launcher.environmentFor({ id: '', terminalId: '', workspaceId }));
}
