// Reads from the process table how a running agent was launched.
import { definitionOf } from '../../agents/definitions';
import type { Manifest, Manifests } from '../../agents/manifests';
import {
  ancestorsOf,
  argvOf,
  type CommandLine,
  commandLineOf,
  cwdOf,
  descendantsOf,
  environmentOf,
  loadArgsAndEnv,
  loadOpenFiles,
  refreshProcesses,
} from '../../system/processes';
import { isShell, programName } from '../foreground';

/** A field is null if it could not be read. */
export interface AgentLaunch {
  commandLine: CommandLine | null;
  cwd: string | null;
  env: Record<string, string> | null;
  /** The programs that the agent runs under, such as a sandbox. */
  wrappers: string[];
}

export const UNKNOWN_LAUNCH: AgentLaunch = { commandLine: null, cwd: null, env: null, wrappers: [] };

/** A multiplexer's server is detached from the pane, so the processes above it did not start the agent. */
const MULTIPLEXER = /^(tmux|screen|zellij|dtach|abduco)\b/i;

export interface LaunchContext {
  manifests: Manifests;
  /** The pane's first process, and the command that it was started with unless that was a shell. */
  rootPid: number | null;
  command: string[] | undefined;
  /** The innermost client through which the pane shows the agent's terminal. */
  clientPid: number | undefined;
}

/** `process` is the one that the pane knows as its agent. It may be the agent itself, or a program that runs it. */
export async function readLaunch(process: number, context: LaunchContext, manifest: Manifest): Promise<AgentLaunch> {
  const isAgent = (argv: string[]) => context.manifests.runBy(argv) === manifest;
  await refreshProcesses();
  await loadArgsAndEnv([process]);
  const inner = isAgent(argvOf(process)) ? undefined : descendantsOf(process).find(({ pid }) => isAgent(argvOf(pid)));
  const pid = inner?.pid ?? process;
  const [above] = await Promise.all([ancestorsOf(pid), loadArgsAndEnv([pid]), loadOpenFiles([pid])]);
  const args = definitionOf(manifest.agent)?.adapter?.launchArgs?.(pid, environmentOf(pid));
  if (args) {
    // This process has the daemon's variables, which may come from another pane. So take those of the client, which the
    // user started.
    const client = context.clientPid ?? pid;
    const argv = [manifest.command ?? manifest.agent, ...args];
    return { commandLine: { argv, accuracy: 'exact' }, cwd: cwdOf(pid), env: environmentOf(client), wrappers: [] };
  }
  const chain = [{ pid, argv: argvOf(pid) }, ...above];
  const top = chain.findIndex((one) => one.pid === context.rootPid || MULTIPLEXER.test(programName(one.argv)));
  const parents = chain.slice(1, top + 1 || undefined);
  // Many agents start as a script that adds options and variables for a child. The user started the script.
  const firstOther = parents.findIndex(({ argv }) => !isAgent(argv));
  const others = firstOther === -1 ? [] : parents.splice(firstOther);
  const launcher = parents.at(-1)?.pid ?? pid;
  const env = environmentOf(launcher);
  // A wrapper that has replaced itself with the agent shows only in the command that the pane was started with.
  const commands = [...others.map(({ argv }) => argv), context.command ?? []];
  return {
    commandLine: commandLineOf(launcher),
    // The agent may have changed folder since its launch, to a worktree or a project that an option named.
    cwd: cwdOf(pid),
    env: Object.keys(env).length > 0 ? env : null,
    wrappers: commands
      .filter((argv) => argv.length > 0 && !isShell(argv) && !isAgent(argv))
      .map((argv) => programName(argv).replace(/ .*/s, ''))
      .filter((name) => name !== 'env' && !MULTIPLEXER.test(name)),
  };
}
