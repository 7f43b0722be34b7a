// Reads the agent's own state file, logs and settings, for events that have no hook or report.

import { definitionOf } from '../../agents/definitions';
import { type Adapter, type FileState, LOG_EVENT, willAskForTrust } from '../../agents/shared/adapter';
import { plainQuestion } from '../../agents/shared/events';
import type { Payload } from '../../agents/shared/payload';
import type { Translation } from '../../agents/translator';
import { type Hint, MAIN, TRUST } from '../../status/signal';
import { isBlocked } from '../../status/state';
import { LogTail } from '../../system/log-tail';
import { argvOf, cwdOf, environmentOf, type ProcessRef } from '../../system/processes';
import type { Tracker } from '../evidence/tracker';

/** When a log's line was written, or NaN if it does not say. */
const timeOf = ({ timestamp }: Payload): number => (typeof timestamp === 'string' ? Date.parse(timestamp) : Number.NaN);

export class AgentFiles {
  private log: { session: string; transcript: string | null; tail: LogTail } | null = null;
  private readonly subagentLogs = new Map<string, LogTail>();

  constructor(
    private readonly tracker: Tracker,
    private readonly loginEnvironment: () => Record<string, string>,
    private readonly onLogGrowth: () => void,
  ) {}

  stateOf(process: ProcessRef | null): FileState | null {
    const { agent, session } = this.tracker.state;
    const environment = () => this.environmentOf(process?.pid);
    return (process && session && definitionOf(agent)?.adapter?.stateFile?.(process.pid, session, environment)) || null;
  }

  pollState(process: ProcessRef | null): void {
    const { turn, report } = this.tracker.state;
    const fileState = turn && !report ? this.stateOf(process) : null;
    const { observed } = this.tracker.evidence;
    const hint = (hint: Hint) =>
      this.tracker.dispatch(this.tracker.now(), `its session file says ${fileState}`, { type: 'hinted', hint });
    if (fileState === 'idle' || fileState === 'watching') hint('over');
    // Only a change to "busy" counts. The first read may find "busy" just after a request has opened.
    else if (fileState === 'busy' && observed.fileState !== null && observed.fileState !== 'busy') hint('spinning');
    // One request may follow another between two reads. A hook has then described the second.
    else if (fileState === 'asking' && (turn?.described || !isBlocked(this.tracker.state))) {
      const question = plainQuestion('A dialog is open');
      this.tracker.dispatch(Date.now(), 'its session file says that it waits for you', {
        type: 'requestConfirmed',
        question,
      });
    }
    this.tracker.update({ observed: { ...observed, fileState } });
  }

  /** Opens a request if the agent, which has just started, will be asking whether to trust the folder. */
  checkTrust({ pid }: ProcessRef): void {
    const { agent, session, turn } = this.tracker.state;
    const adapter = definitionOf(agent)?.adapter;
    const cwd = adapter?.asksForTrust && !session && !turn && cwdOf(pid);
    if (!cwd || !willAskForTrust(adapter, { argv: argvOf(pid), cwd, env: this.environmentOf(pid) })) return;
    const request = { key: TRUST, scope: MAIN, question: plainQuestion(`Trust the folder ${cwd}?`), certain: false };
    this.tracker.dispatch(this.tracker.now(), 'its settings do not yet trust this folder', {
      type: 'requestOpened',
      ...request,
    });
  }

  /** Follows a subagent's own log, which is the only place that records its failure. */
  followSubagent({ subagent, signals }: Translation): void {
    if (!subagent?.transcript || !this.log || subagent.transcript === this.log.tail.file) return;
    if (this.subagentLogs.has(subagent.id) || !signals.some(({ type }) => type === 'taskStarted')) return;
    this.subagentLogs.set(subagent.id, this.open(subagent.transcript));
  }

  close(): void {
    for (const tail of [this.log?.tail, ...this.subagentLogs.values()]) tail?.close();
    this.subagentLogs.clear();
    this.log = null;
    this.tracker.update({ logCoverage: {} });
  }

  /**
   * Gives the log's new lines to the tracker, as hooks from the process that writes them. During a late event, it gives
   * only those that were written before that event, each at its own time.
   */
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
          tail: kept ?? this.open(file),
        };
    }
    if (log && this.log) this.trackNewLines(this.log.tail, log, {});
    const { hasKeyEffects, hasLastWords } = (this.log?.tail.exists && log) || {};
    const logPosition = this.log && { file: this.log.tail.file, offset: this.log.tail.position };
    this.tracker.update({ logCoverage: { hasKeyEffects, hasLastWords }, logPosition });
    for (const [id, tail] of this.subagentLogs) {
      if (log) this.trackNewLines(tail, log, { [this.tracker.manifest?.fields.subagent[0] ?? '']: id });
      if (this.tracker.state.tasks.some((task) => task.id === id)) continue;
      tail.close();
      this.subagentLogs.delete(id);
    }
  }

  /** Starts where an earlier run of the app had got to, or else with the lines that follow the current event. */
  private open(file: string): LogTail {
    const { tracker, onLogGrowth } = this;
    const { logPosition } = tracker.evidence;
    if (logPosition?.file === file) return new LogTail(file, onLogGrowth, logPosition.offset);
    if (!tracker.isLate) return new LogTail(file, onLogGrowth);
    const tail = new LogTail(file, onLogGrowth, 0);
    tail.read((line) => !(timeOf(line) > tracker.now()));
    return tail;
  }

  private trackNewLines(tail: LogTail, log: NonNullable<Adapter['log']>, extraFields: Payload): void {
    const { tracker } = this;
    const { manifest, state, isLate } = tracker;
    const now = tracker.now();
    const caller = state.session?.instance
      ? { pid: Number(state.session.instance), headless: state.session.headless }
      : undefined;
    for (const line of tail.read((one) => !(isLate && timeOf(one) > now))) {
      const entry = log.entryOf(line);
      if (!entry || !manifest?.events[LOG_EVENT + entry.type]) continue;
      // A line may be written again later with its first time, and time must not run backwards.
      const at = isLate ? Math.min(now, Math.max(timeOf(line) || 0, tracker.state.heardAt)) : now;
      if (isLate) tracker.passTime(at);
      const payload = { ...entry.payload, ...extraFields };
      tracker.hook(at, manifest.agent, { event: LOG_EVENT + entry.type, payload, env: {}, caller });
    }
  }

  environmentOf(pid: number | undefined): Record<string, string> {
    return { ...this.loginEnvironment(), ...(pid && environmentOf(pid)) };
  }
}
