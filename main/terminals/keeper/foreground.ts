// Finds out which process holds a terminal, and in which folder it is.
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

/** What a child of the keeper seems to be running until it has loaded its own program. */
const KEEPER_COMMAND = READS_ARE_LIVE ? argvOf(process.pid).join(' ') : null;

type Sight = Pick<TerminalInfo, 'foreground' | 'cwd'>;

export class ForegroundFinder {
  /** Stands for as long as nothing better can be seen, as between a job's end and its shell's return. */
  latest: Sight;
  private name = '';

  constructor(
    private readonly pty: Pty,
    { file, args, cwd }: Launch,
  ) {
    // An older snapshot may list an earlier owner of this pid.
    const ref = READS_ARE_LIVE ? refOf(pty.pid) : { pid: pty.pid, started: '' };
    const hasForeground = ref && process.platform !== 'win32';
    this.latest = hasForeground
      ? { foreground: { ...ref, argv: [file, ...args] }, cwd }
      : { foreground: null, cwd: null };
  }

  /**
   * Updates `latest`. Where that takes `ps` and `lsof`, it gives a promise, and unless `always` is set it runs them
   * only on a sign of change.
   */
  look(always: boolean): Promise<void> | undefined {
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
    const pid = this.holder()?.pid;
    if (!pid) return;
    await Promise.all([loadArgsAndEnv([pid]), loadOpenFiles([pid])]);
    this.read();
  }

  private read(): void {
    const holder = this.holder();
    const argv = holder ? argvOf(holder.pid) : [];
    if (!holder || argv.length === 0 || argv.join(' ') === KEEPER_COMMAND) return;
    const foreground = { pid: holder.pid, started: holder.started, argv };
    this.latest = { foreground, cwd: cwdOf(holder.pid) ?? this.latest.cwd };
  }

  private holder(): ProcessInfo | null {
    const first = processInfo(this.pty.pid);
    if (!first || first.foregroundGroup <= 0) return null;
    const group = first.foregroundGroup;
    const leader = group === first.pid ? first : processInfo(group);
    if (leader) return leader;
    // In `cat notes | agent` the leader ends early, and another member stands in for it.
    const known = this.latest.foreground && processInfo(this.latest.foreground.pid);
    return known?.group === group ? known : (allProcesses().find((member) => member.group === group) ?? null);
  }
}
