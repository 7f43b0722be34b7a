// What the occupant's own files say, where no hook or report tells.
import { type FileState, LOG_EVENT } from '../agents/adapter';
import { adapterFor } from '../agents/adapters';
import type { Tracker } from '../status/tracker';
import { environmentOf, type ProcessRef } from '../system/processes';
import { LogTail } from './log-tail';

export class AgentFiles {
  private fileState: FileState | null = null;
  private log: { session: string; tail: LogTail } | null = null;

  constructor(
    private readonly tracker: Tracker,
    private readonly loginEnvironment: () => Record<string, string>,
  ) {}

  stateOf(process: ProcessRef | null): FileState | null {
    const { agent, session } = this.tracker.state;
    return (process && session && adapterFor(agent)?.stateFile?.(process.pid, session)) || null;
  }

  pollState(process: ProcessRef | null): void {
    const { turn, report } = this.tracker.state;
    const fileState = turn && !report ? this.stateOf(process) : null;
    if (fileState && fileState !== 'dialog' && fileState !== this.fileState) {
      const isBusy = fileState === 'busy';
      // A first look may find "busy" just after a request's hook, and that answers nothing.
      if (!isBusy || this.fileState !== null) {
        const why = `session file says ${isBusy ? 'busy' : 'idle'}`;
        this.tracker.tell(Date.now(), why, { type: 'hinted', hint: isBusy ? 'spinning' : 'over' });
      }
    }
    this.fileState = fileState;
  }

  /** Passes on the log's new lines, as events of the process that writes them. */
  pollLog(process: ProcessRef | null): void {
    const { agent, session } = this.tracker.state;
    const log = adapterFor(agent)?.log;
    if (this.log?.session !== session?.id) {
      const env = { ...this.loginEnvironment(), ...(log && process && environmentOf(process.pid)) };
      const file = session && log?.file(session, env);
      this.log = session && file ? { session: session.id, tail: new LogTail(file) } : null;
    }
    const entries = this.log?.tail.read().flatMap((line) => log?.entryOf(line) ?? []) ?? [];
    this.tracker.hasLog = !!this.log?.tail.exists && !!log?.tellsKeys;
    const caller = session?.instance ? { pid: Number(session.instance), headless: session.headless } : undefined;
    for (const { type, payload } of entries) {
      const event = LOG_EVENT + type;
      if (agent && this.tracker.manifest?.events[event])
        this.tracker.hook(Date.now(), agent, { event, payload, env: {}, caller });
    }
  }
}
