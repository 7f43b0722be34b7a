// Reads the end of a terminal agent's transcript while its last turn is a failure, since hooks give no reset time.
// It reads what is already there, so it also finds what the agent wrote while the app was closed.
import { isDeepStrictEqual } from 'node:util';
import { definitionOf } from '../../agents/definitions';
import type { LimitSource, LoggedLimit } from '../../agents/shared/limits';
import type { Pane } from '../../panes/pane';
import { holdsFailedSession } from '../../status/limit';
import { LogTail } from '../../system/log-tail';

/** An agent may create its transcript only after its first turn has failed, and a missing file cannot be watched. */
const FILE_APPEARS_WITHIN_MS = 30_000;
const POLL_MS = 250;

class FailureReader {
  private readonly tail: LogTail;
  private logged: LoggedLimit['limit'] | undefined;
  private readonly startedAt = performance.now();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly pane: Pane,
    private readonly source: LimitSource,
    readonly failedAt: number,
    file: string,
  ) {
    this.tail = new LogTail(file, () => this.read());
  }

  read(): void {
    clearTimeout(this.timer);
    const before = this.logged;
    // Each read begins anew, so that it does not matter whether the agent only appends to the file.
    this.tail.rewind();
    const { limit } = this.tail.read().reduce(this.source.readLine, { limit: null });
    this.logged = limit;
    if (!this.tail.exists && performance.now() - this.startedAt < FILE_APPEARS_WITHIN_MS)
      this.timer = setTimeout(() => this.read(), POLL_MS).unref();
    // Keep a limit that has no reset time: a hook may have reported it before the transcript has its line.
    if (isDeepStrictEqual(limit, before) || (!limit && !this.pane.state.result?.limit?.resetsAt)) return;
    this.pane.tell('its transcript', { type: 'limitReported', limit });
  }

  close(): void {
    clearTimeout(this.timer);
    this.tail.close();
  }
}

export class Transcripts {
  private readonly readers = new Map<Pane, FailureReader>();

  follow(pane: Pane): void {
    const { agent, session, result } = pane.state;
    const failedAt =
      pane.kind === 'terminal' && !pane.closed && holdsFailedSession(pane.state) ? result?.at : undefined;
    if (this.readers.get(pane)?.failedAt === failedAt) return;
    this.readers.get(pane)?.close();
    this.readers.delete(pane);
    const source = definitionOf(agent)?.limits;
    if (failedAt === undefined || !source || !session?.transcript) return;
    const reader = new FailureReader(pane, source, failedAt, session.transcript);
    this.readers.set(pane, reader);
    reader.read();
  }

  close(): void {
    for (const reader of this.readers.values()) reader.close();
  }
}
