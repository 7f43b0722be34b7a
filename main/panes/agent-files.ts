// What the occupant's own files say, where no hook or report tells.
import { type FileState, LOG_EVENT } from '../agents/adapter';
import { adapterFor } from '../agents/adapters';
import { plainQuestion } from '../agents/events';
import { type Hint, MAIN, TRUST } from '../status/signal';
import type { Tracker } from '../status/tracker';
import { argvOf, cwdOf, environmentOf, type ProcessRef } from '../system/processes';
import { LogTail } from './log-tail';

export class AgentFiles {
  private fileState: FileState | null = null;
  private log: { session: string; tail: LogTail } | null = null;

  constructor(
    private readonly tracker: Tracker,
    private readonly loginEnvironment: () => Record<string, string>,
    private readonly onLogGrowth: () => void,
  ) {}

  stateOf(process: ProcessRef | null): FileState | null {
    const { agent, session } = this.tracker.state;
    return (process && session && adapterFor(agent)?.stateFile?.(process.pid, session)) || null;
  }

  pollState(process: ProcessRef | null): void {
    const { turn, report } = this.tracker.state;
    const fileState = turn && !report ? this.stateOf(process) : null;
    const hint = (hint: Hint) =>
      this.tracker.tell(Date.now(), `its session file says ${fileState}`, { type: 'hinted', hint });
    if (fileState === 'idle' || fileState === 'watching') hint('over');
    // A first look may find "busy" just after a request's hook, and that answers nothing.
    else if (fileState === 'busy' && this.fileState !== null && this.fileState !== 'busy') hint('spinning');
    this.fileState = fileState;
  }

  /** For an occupant whose interface has just come up. */
  checkTrust({ pid }: ProcessRef): void {
    const { agent, session, turn } = this.tracker.state;
    const asksForTrust = adapterFor(agent)?.asksForTrust;
    const cwd = asksForTrust && !session && !turn && cwdOf(pid);
    try {
      if (!cwd || !asksForTrust({ argv: argvOf(pid), cwd, env: this.environmentOf(pid) })) return;
    } catch {
      // Settings that cannot be read prove nothing.
      return;
    }
    const request = { key: TRUST, scope: MAIN, question: plainQuestion(`Trust the folder ${cwd}?`), certain: false };
    this.tracker.tell(Date.now(), 'its settings do not yet trust this folder', { type: 'requestOpened', ...request });
  }

  close(): void {
    this.log?.tail.close();
    this.log = null;
    this.tracker.log = {};
  }

  /** Passes on the log's new lines, as events of the process that writes them. */
  pollLog(process: ProcessRef | null): void {
    const { agent, session } = this.tracker.state;
    const log = adapterFor(agent)?.log;
    if (this.log?.session !== session?.id) {
      this.close();
      const file = session && log?.file(session, this.environmentOf(process?.pid));
      if (session && file) this.log = { session: session.id, tail: new LogTail(file, this.onLogGrowth) };
    }
    const entries = this.log?.tail.read().flatMap((line) => log?.entryOf(line) ?? []) ?? [];
    this.tracker.log = (this.log?.tail.exists && log) || {};
    const caller = session?.instance ? { pid: Number(session.instance), headless: session.headless } : undefined;
    for (const { type, payload } of entries) {
      const event = LOG_EVENT + type;
      if (agent && this.tracker.manifest?.events[event])
        this.tracker.hook(Date.now(), agent, { event, payload, env: {}, caller });
    }
  }

  private environmentOf(pid: number | undefined): Record<string, string> {
    return { ...this.loginEnvironment(), ...(pid && environmentOf(pid)) };
  }
}
