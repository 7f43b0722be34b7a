// Keeps the usage of a pane's current session, from its agent's hooks, log or chat events. No status depends on it.
import { readFile } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Usage } from '../../../protocol/usage';
import { definitionOf } from '../../agents/definitions';
import type { Hook } from '../../agents/shared/adapter';
import type { UsageLog, UsageReport, UsageSource } from '../../agents/shared/usage';
import { eventOf, sessionOf } from '../../agents/translator';
import type { Tracker } from '../evidence/tracker';
import { EMPTY_LEDGER, ledgerSchema, usageOf, withReport } from './ledger';
import { LogWatch } from './log-watch';
import { type Progress, positionSchema, readLog } from './read-log';

/** A change of usage alone is published at most this often, since each publication rewrites several files. */
const PUBLISH_MS = 1000;

export const savedUsageSchema = z.object({
  session: z.string(),
  ledger: ledgerSchema,
  position: positionSchema.nullable(),
});
export type SavedUsage = z.infer<typeof savedUsageSchema>;

export class UsageMeter {
  private kept: SavedUsage | undefined;
  private log: { session: string; transcript: string | null; watch: LogWatch | null } | null = null;
  private timer: NodeJS.Timeout | undefined;
  private publishedAt = -Infinity;

  constructor(
    saved: SavedUsage | undefined,
    private readonly tracker: Pick<Tracker, 'state' | 'manifest'>,
    private readonly publish: () => void,
  ) {
    this.kept = saved;
  }

  /** What to save with the pane. The figures of an earlier session are left out. */
  get saved(): SavedUsage | undefined {
    return this.kept?.session === this.tracker.state.session?.id ? this.kept : undefined;
  }

  get usage(): Usage | undefined {
    return this.saved && usageOf(this.saved.ledger);
  }

  report(report: UsageReport): void {
    const { ledger, position } = this.progress;
    this.keep({ ledger: withReport(ledger, report), position });
  }

  /** Call this after the tracker has had the hook. Hooks of nested agents and of other sessions are ignored. */
  hook(hook: Hook): void {
    const { manifest, state } = this.tracker;
    const fromHook = definitionOf(state.agent)?.usage?.fromHook;
    if (!manifest || !fromHook || sessionOf(manifest, hook) !== state.session?.id) return;
    const report = fromHook(eventOf(manifest, hook), hook.payload);
    if (report) this.report(report);
  }

  /** Starts or stops reading the agent's log as the pane's session changes. Call this after any event of the agent. */
  followLog(environment: () => Record<string, string>): void {
    const { agent, session } = this.tracker.state;
    if (this.log?.session !== session?.id || this.log?.transcript !== session?.transcript) {
      this.log?.watch?.close();
      const { log, document } = definitionOf(agent)?.usage ?? {};
      const file = session && (log ?? document)?.file(session, environment());
      const watch = file ? (log ? this.watchLog(session.id, file, log) : this.watchDocument(file, document)) : null;
      this.log = session && { session: session.id, transcript: session.transcript, watch };
    }
    this.log?.watch?.check();
  }

  close(): void {
    this.log?.watch?.close();
    clearTimeout(this.timer);
  }

  private get progress(): Progress {
    return this.saved ?? { ledger: EMPTY_LEDGER, position: null };
  }

  private watchLog(session: string, file: string, log: UsageLog): LogWatch {
    let { position } = this.progress;
    const read = async (signal: AbortSignal): Promise<void> => {
      const { ledger } = this.progress;
      const after = await readLog(file, log, { ledger, position }, signal);
      if (signal.aborted || session !== this.tracker.state.session?.id) return;
      // A report from another source has come meanwhile, and would be overwritten.
      if (ledger !== this.progress.ledger) return read(signal);
      position = after.position;
      this.keep(after);
    };
    return new LogWatch(file, read);
  }

  private watchDocument(file: string, document: UsageSource['document']): LogWatch {
    return new LogWatch(file, async (signal) => {
      const report = document?.reportOf(JSON.parse(await readFile(file, { encoding: 'utf8', signal })));
      if (report && !signal.aborted) this.report(report);
    });
  }

  /** Does not save if only the log position has changed, because lines without usage can safely be read again. */
  private keep({ ledger, position }: Progress): void {
    const session = this.tracker.state.session?.id;
    if (!session || isDeepStrictEqual(ledger, this.progress.ledger)) return;
    this.kept = { session, ledger, position };
    const wait = Math.max(0, this.publishedAt + PUBLISH_MS - performance.now());
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.publishedAt = performance.now();
      this.publish();
    }, wait).unref();
  }
}
