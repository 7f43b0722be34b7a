// Finds a terminal's foreground process, and that process's working folder.
import {
  allProcesses,
  argvOf,
  cwdOf,
  isAlive,
  loadArgsAndEnv,
  loadOpenFiles,
  type ProcessInfo,
  processInfo,
  READS_ARE_LIVE,
  refOf,
  refreshProcesses,
} from '../../system/processes';
import type { Launch, TerminalInfo } from '../types';
import type { Pty } from './pty';

/** Between fork and exec, a child of the keeper still has the keeper's command line, and must be ignored. */
const KEEPER_COMMAND = READS_ARE_LIVE ? argvOf(process.pid).join(' ') : null;

type ForegroundState = Pick<TerminalInfo, 'foreground' | 'cwd'>;

export class ForegroundFinder {
  /** The last result. It is kept when no foreground process is found, as just after a job has ended. */
  latest: ForegroundState;
  private name = '';

  constructor(
    private readonly pty: Pty,
    { file, args, cwd }: Launch,
  ) {
    // The process table is not consulted where it is cached, because it may still list an earlier process with this
    // pid.
    const ref = READS_ARE_LIVE ? refOf(pty.pid) : { pid: pty.pid, started: '' };
    const hasForeground = ref && process.platform !== 'win32';
    this.latest = hasForeground
      ? { foreground: { ...ref, argv: [file, ...args] }, cwd }
      : { foreground: null, cwd: null };
  }

  /**
   * Updates `latest`, synchronously on Linux. macOS needs `ps` and `lsof`, so there this returns a promise, and unless
   * `always` is set it runs them only if the foreground process has exited or its name has changed.
   */
  check(always: boolean): Promise<void> | undefined {
    if (READS_ARE_LIVE) return void this.read();
    const { foreground } = this.latest;
    if (!foreground) return undefined;
    const name = this.pty.foregroundName;
    if (!always && name === this.name && isAlive(foreground)) return undefined;
    this.name = name;
    return this.loadAndRead();
  }

  private async loadAndRead(): Promise<void> {
    if (!(await refreshProcesses())) return;
    const pid = this.foregroundProcess()?.pid;
    if (!pid) return;
    await Promise.all([loadArgsAndEnv([pid]), loadOpenFiles([pid])]);
    this.read();
  }

  private read(): void {
    const foregroundProcess = this.foregroundProcess();
    const argv = foregroundProcess ? argvOf(foregroundProcess.pid) : [];
    if (!foregroundProcess || argv.length === 0 || argv.join(' ') === KEEPER_COMMAND) return;
    const foreground = { pid: foregroundProcess.pid, started: foregroundProcess.started, argv };
    this.latest = { foreground, cwd: cwdOf(foregroundProcess.pid) ?? this.latest.cwd };
  }

  private foregroundProcess(): ProcessInfo | null {
    const first = processInfo(this.pty.pid);
    if (!first || first.foregroundGroup <= 0) return null;
    const group = first.foregroundGroup;
    const leader = group === first.pid ? first : processInfo(group);
    if (leader) return leader;
    // In `cat notes | agent` the leader ends early, and another member of the group is used instead.
    const known = this.latest.foreground && processInfo(this.latest.foreground.pid);
    return known?.group === group ? known : (allProcesses().find((member) => member.group === group) ?? null);
  }
}
