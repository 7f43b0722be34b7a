// Inspects the process in a terminal's foreground: its name, and whether it is a shell at its prompt.
import path from 'node:path';
import { SCRIPT_VARIABLE } from '../../protocol/project-commands';
import { argvOf, descendantsOf, environmentOf, isAlive, processInfo, READS_ARE_LIVE, refOf } from '../system/processes';
import type { Foreground, TerminalInfo } from '../terminals/types';

const SHELLS = /^(a|ba|c|da|fi|k|mk|pw|tc|xon|z)?sh$|^(nu|elvish|powershell|cmd)$/;

export function programName([program = '', script = '']: string[]): string {
  // The `codemux` command runs on the app's runtime, whose name may be "electron".
  if (program === process.execPath && path.basename(script) === 'cli.cjs') return 'codemux';
  // A login shell's name starts with a dash.
  return path.basename(program, '.exe').replace(/^-/, '');
}

export const isShell = (argv: string[]): boolean => SHELLS.test(programName(argv));

/** Whether this is an interactive shell, and not one that runs a script. Text typed into it would run as a command. */
export const isPrompt = (argv: string[]) => isShell(argv) && argv.slice(1).every((word) => word.startsWith('-'));

/**
 * Whether the terminal's foreground process is a shell waiting at its prompt. Also false where the platform cannot tell
 * which process is in the foreground.
 */
export function isAtPrompt(terminal: TerminalInfo, foreground = terminal.foreground): boolean {
  if (!foreground) return false;
  // The pane's own shell counts whatever its arguments are, unless it has replaced itself with another program.
  const isOwnShell = terminal.shell && foreground.pid === terminal.pid && isShell(foreground.argv);
  return isOwnShell || isPrompt(foreground.argv);
}

/**
 * Reads the terminal's foreground process from the operating system. `terminal.foreground` is only what the keeper (the
 * process that holds the terminals) last reported, which may be a moment old.
 */
export function foregroundNow(terminal: TerminalInfo): Foreground | null {
  const root = processInfo(terminal.pid);
  const reported = terminal.foreground;
  // On macOS and Windows the process list is a snapshot, which may be missing, or older than the keeper's report. So
  // trust the keeper's report there, and use the snapshot only to find a job that the keeper has not seen yet.
  if (!READS_ARE_LIVE && reported && (!root || !isAtPrompt(terminal)) && isAlive(reported)) return reported;
  if (!root) return null;
  // A process that has only just been forked does not control its terminal yet.
  if (root.foregroundGroup <= 0) return terminal.foreground;
  const leader = refOf(root.foregroundGroup);
  return leader && { ...leader, argv: argvOf(leader.pid) };
}

/** Names a command of `codemux.json`, since its command line is mostly Codemux's wrapping. */
function projectCommandOf(pid: number): string | undefined {
  const name = environmentOf(pid)[SCRIPT_VARIABLE];
  return name && `The project's ${name} command`;
}

/** The jobs that closing the terminal would end, each by its command line unless `nameOf` knows the job. */
export function runningIn(terminal: TerminalInfo, nameOf?: (pid: number) => string | undefined): string[] {
  if (terminal.exit) return [];
  const describe = (pid: number) => nameOf?.(pid) ?? argvOf(pid).join(' ');
  const root = argvOf(terminal.pid);
  if (!isAtPrompt(terminal, { pid: terminal.pid, started: '', argv: root }))
    return root.length > 0 ? [projectCommandOf(terminal.pid) ?? describe(terminal.pid)] : [];
  // A job leads its own process group. The helper processes of a shell's prompt theme do not.
  const jobs = descendantsOf(terminal.pid).filter(({ pid, parent, group }) => parent === terminal.pid && pid === group);
  return jobs.map(({ pid }) => describe(pid));
}
