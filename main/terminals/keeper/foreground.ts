// Finds out which process holds a terminal, and in which folder it is.
import { allProcesses, argvOf, cwdOf, type ProcessInfo, processInfo, refOf, seemsAlive } from '../../system/processes';
import type { Launch, TerminalInfo } from '../types';
import type { Pty } from './pty';

/** Elsewhere, a look starts `ps` and `lsof` and waits for them. */
export const LOOKING_IS_CHEAP = process.platform === 'linux';

/** What a child of the keeper seems to be running until it has loaded its own program. */
const KEEPER_COMMAND = LOOKING_IS_CHEAP ? argvOf(process.pid).join(' ') : null;

type Sight = Pick<TerminalInfo, 'foreground' | 'cwd'>;

export class ForegroundFinder {
  /** Stands for as long as nothing better can be seen, as between a job's end and its shell's return. */
  latest: Sight;
  private name = '';

  constructor(
    private readonly pty: Pty,
    { file, args, cwd }: Launch,
  ) {
    const ref = process.platform === 'win32' ? null : refOf(pty.pid);
    this.latest = ref ? { foreground: { ...ref, argv: [file, ...args] }, cwd } : { foreground: null, cwd: null };
  }

  /** Where looking is dear, looks only on a sign of change. */
  look(): Sight {
    if (LOOKING_IS_CHEAP) return this.lookClosely();
    const name = this.pty.foregroundName;
    const { foreground } = this.latest;
    if (name === this.name && (!foreground || seemsAlive(foreground))) return this.latest;
    this.name = name;
    return this.lookClosely();
  }

  lookClosely(): Sight {
    const holder = this.holder();
    const argv = holder ? argvOf(holder.pid) : [];
    if (holder && argv.length > 0 && argv.join(' ') !== KEEPER_COMMAND) {
      this.latest = { foreground: { pid: holder.pid, started: holder.started, argv }, cwd: cwdOf(holder.pid) };
    }
    return this.latest;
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
