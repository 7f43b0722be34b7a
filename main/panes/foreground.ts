// What holds a terminal.
import path from 'node:path';
import { argvOf, descendantsOf, isAlive, processInfo, READS_ARE_LIVE, refOf } from '../system/processes';
import type { Foreground, TerminalInfo } from '../terminals/types';

const SHELLS = /^(a|ba|c|da|fi|k|mk|pw|tc|xon|z)?sh$|^(nu|elvish|powershell|cmd)$/;

export function programName([program = '', script = '']: string[]): string {
  // Our own command runs in whatever runs the app, which may be called electron.
  if (program === process.execPath && path.basename(script) === 'cli.cjs') return 'codemux';
  // A login shell's name starts with a dash.
  return path.basename(program, '.exe').replace(/^-/, '');
}

export const isShell = (argv: string[]): boolean => SHELLS.test(programName(argv));

/** A shell that reads commands, as opposed to one that runs a script. Whatever is typed into it will run. */
export const isPrompt = (argv: string[]) => isShell(argv) && argv.slice(1).every((word) => word.startsWith('-'));

/** Where the platform cannot tell, `foreground` is null and this is false. */
export function isAtPrompt(terminal: TerminalInfo, foreground = terminal.foreground): boolean {
  if (!foreground) return false;
  // The pane's own shell may take any arguments, unless it has replaced itself with another program.
  const isOwnShell = terminal.shell && foreground.pid === terminal.pid && isShell(foreground.argv);
  return isOwnShell || isPrompt(foreground.argv);
}

/** The keeper's word may be a moment old. */
export function foregroundNow(terminal: TerminalInfo): Foreground | null {
  const first = processInfo(terminal.pid);
  const told = terminal.foreground;
  // A snapshot may be older still, or missing, so it only adds a job that the keeper has not seen yet.
  if (!READS_ARE_LIVE && told && (!first || !isAtPrompt(terminal)) && isAlive(told)) return told;
  if (!first) return null;
  // Just after the fork it has not yet taken its terminal.
  if (first.foregroundGroup <= 0) return terminal.foreground;
  const leader = refOf(first.foregroundGroup);
  return leader && { ...leader, argv: argvOf(leader.pid) };
}

/** The jobs that closing the terminal would end, each by its command line. */
export function runningIn(terminal: TerminalInfo): string[] {
  if (terminal.exit) return [];
  const root = argvOf(terminal.pid);
  if (!isAtPrompt(terminal, { pid: terminal.pid, started: '', argv: root }))
    return root.length > 0 ? [root.join(' ')] : [];
  // A job leads a group of its own, which the helpers of a fancy prompt do not.
  const jobs = descendantsOf(terminal.pid).filter(({ pid, parent, group }) => parent === terminal.pid && pid === group);
  return jobs.map(({ pid }) => argvOf(pid).join(' '));
}
