// Follows the command that a pane's shell was given to run at its first prompt.
import { existsSync, type FSWatcher, readFileSync, rmSync, watch } from 'node:fs';
import { constants } from 'node:os';
import type { TerminalInfo } from '../../terminals/types';
import type { ShellLaunch } from '../shell/agent-shell';
import { commandFileIn, statusFileIn } from '../shell/first-command';

/** A shell also goes on to its next command when a job is suspended. */
const SUSPENDED = [constants.signals.SIGTSTP, constants.signals.SIGSTOP].map((signal) => 128 + signal);

export class ShellCommand {
  private watcher: FSWatcher | undefined;

  constructor(
    private readonly launch: ShellLaunch,
    /** Gets the command's exit status, or null if it was only suspended. */
    onReturn: (status: number | null) => void,
  ) {
    const check = () => {
      const status = this.readStatus();
      if (status !== null) onReturn(SUSPENDED.includes(status) ? null : status);
    };
    try {
      this.watcher = watch(launch.folder, { persistent: false }, check).on('error', () => {});
    } catch {
      // The system has run out of watches. The agent's exit is still noticed, as that of a typed command is.
    }
  }

  /** The shell has not yet come to its first prompt. */
  get isWaiting(): boolean {
    return existsSync(commandFileIn(this.launch.folder));
  }

  /** The command line of the program by which a start-up file has replaced the shell, as with `exec fish`. */
  replacementIn({ pid, foreground }: TerminalInfo): string[] | null {
    const isOther = foreground?.pid === pid && !foreground.argv.join(' ').endsWith(this.launch.args.join(' '));
    return isOther && this.isWaiting ? foreground.argv : null;
  }

  dispose(): void {
    this.watcher?.close();
    rmSync(this.launch.folder, { recursive: true, force: true });
  }

  private readStatus(): number | null {
    try {
      const text = readFileSync(statusFileIn(this.launch.folder), 'utf8');
      return text.endsWith('\n') ? Number(text) : null;
    } catch {
      return null;
    }
  }
}
