// What the occupant's own files say, where no hook or report tells.

import { definitionOf } from '../../agents/definitions';
import { type Adapter, type FileState, LOG_EVENT } from '../../agents/shared/adapter';
import { plainQuestion } from '../../agents/shared/events';
import type { Payload } from '../../agents/shared/payload';
import type { Translation } from '../../agents/translator';
import { type Hint, MAIN, TRUST } from '../../status/signal';
import { LogTail } from '../../system/log-tail';
import { argvOf, cwdOf, environmentOf, type ProcessRef } from '../../system/processes';
import type { Tracker } from '../evidence/tracker';

export class AgentFiles {
  private fileState: FileState | null = null;
  private log: { session: string; transcript: string | null; tail: LogTail } | null = null;
  private readonly subagentLogs = new Map<string, LogTail>();

  constructor(
    private readonly tracker: Tracker,
    private readonly loginEnvironment: () => Record<string, string>,
    private readonly onLogGrowth: () => void,
  ) {}

  stateOf(process: ProcessRef | null): FileState | null {
    const { agent, session } = this.tracker.state;
    return (process && session && definitionOf(agent)?.adapter?.stateFile?.(process.pid, session)) || null;
  }

  pollState(process: ProcessRef | null): void {
    const { turn, report } = this.tracker.state;
    const fileState = turn && !report ? this.stateOf(process) : null;
    const hint = (hint: Hint) =>
      this.tracker.dispatch(Date.now(), `its session file says ${fileState}`, { type: 'hinted', hint });
    if (fileState === 'idle' || fileState === 'watching') hint('over');
    // A first look may find "busy" just after a request's hook, and that answers nothing.
    else if (fileState === 'busy' && this.fileState !== null && this.fileState !== 'busy') hint('spinning');
    this.fileState = fileState;
  }

  /** For an occupant whose interface has just come up. */
  checkTrust({ pid }: ProcessRef): void {
    const { agent, session, turn } = this.tracker.state;
    const asksForTrust = definitionOf(agent)?.adapter?.asksForTrust;
    const cwd = asksForTrust && !session && !turn && cwdOf(pid);
    try {
      if (!cwd || !asksForTrust({ argv: argvOf(pid), cwd, env: this.environmentOf(pid) })) return;
    } catch {
      // Settings that cannot be read prove nothing.
      return;
    }
    const request = { key: TRUST, scope: MAIN, question: plainQuestion(`Trust the folder ${cwd}?`), certain: false };
    this.tracker.dispatch(Date.now(), 'its settings do not yet trust this folder', {
      type: 'requestOpened',
      ...request,
    });
  }

  /** A subagent that fails says so only in a log of its own. */
  followSubagent({ subagent, signals }: Translation): void {
    if (!subagent?.transcript || !this.log || subagent.transcript === this.log.tail.file) return;
    if (this.subagentLogs.has(subagent.id) || !signals.some(({ type }) => type === 'taskStarted')) return;
    this.subagentLogs.set(subagent.id, new LogTail(subagent.transcript, this.onLogGrowth));
  }

  close(): void {
    for (const tail of [this.log?.tail, ...this.subagentLogs.values()]) tail?.close();
    this.subagentLogs.clear();
    this.log = null;
    this.tracker.log = {};
  }

  /** Passes on the log's new lines, as events of the process that writes them. */
  pollLog(process: ProcessRef | null): void {
    const { agent, session } = this.tracker.state;
    const log = definitionOf(agent)?.adapter?.log;
    if (this.log?.session !== session?.id || this.log?.transcript !== session?.transcript) {
      const file = session && log?.file(session, this.environmentOf(process?.pid));
      const kept = this.log?.tail.file === file ? this.log?.tail : undefined;
      if (!kept) this.close();
      if (session && file)
        this.log = {
          session: session.id,
          transcript: session.transcript,
          tail: kept ?? new LogTail(file, this.onLogGrowth),
        };
    }
    if (log && this.log) this.passOn(this.log.tail, log, {});
    this.tracker.log = (this.log?.tail.exists && log) || {};
    for (const [id, tail] of this.subagentLogs) {
      if (log) this.passOn(tail, log, { [this.tracker.manifest?.fields.subagent[0] ?? '']: id });
      if (this.tracker.state.tasks.some((task) => task.id === id)) continue;
      tail.close();
      this.subagentLogs.delete(id);
    }
  }

  private passOn(tail: LogTail, log: NonNullable<Adapter['log']>, marks: Payload): void {
    const { manifest, state } = this.tracker;
    const caller = state.session?.instance
      ? { pid: Number(state.session.instance), headless: state.session.headless }
      : undefined;
    for (const { type, payload } of tail.read().flatMap((line) => log.entryOf(line) ?? [])) {
      const event = LOG_EVENT + type;
      if (manifest?.events[event])
        this.tracker.hook(Date.now(), manifest.agent, { event, payload: { ...payload, ...marks }, env: {}, caller });
    }
  }

  private environmentOf(pid: number | undefined): Record<string, string> {
    return { ...this.loginEnvironment(), ...(pid && environmentOf(pid)) };
  }
}
