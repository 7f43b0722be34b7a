// Decides when a chat's turn begins and ends.
//
// Claude processes a subagent's report in a separate turn, a moment after the subagent or the last turn has ended. So a
// `result` message ends the chat's turn only once Claude says that it is idle. That way one piece of work finishes only
// once, and an interrupt ends all of that work.
import type { ChatEvent, DriverContext } from '../../shared/chat/driver';

type TurnEnded = Extract<ChatEvent, { type: 'turnEnded' }>;

export class Turns {
  /** A prompt was sent, and no result has come for it. */
  awaitsResult = false;
  private wasInterrupted = false;
  /** The end that is reported when Claude says that it is idle. */
  private pendingEnd: TurnEnded | null = null;
  private willSayIdle = false;
  /**
   * The subagents that an interrupt has stopped and whose reports have not arrived yet. An older Claude may say `idle`
   * before those reports.
   */
  private readonly dueReports = new Set<string>();

  constructor(private readonly context: Pick<DriverContext, 'emit' | 'isInTurn'>) {}

  /** True from an interrupt until the end of its turn. */
  get isInterrupting(): boolean {
    return this.wasInterrupted && this.context.isInTurn();
  }

  prompted(): void {
    this.reset();
    this.awaitsResult = true;
  }

  interrupted(): void {
    this.wasInterrupted = true;
  }

  began(): void {
    if (!this.context.isInTurn()) this.reset();
    this.pendingEnd = null;
    this.context.emit({ type: 'turnStarted' });
  }

  /**
   * Handles the end of one of Claude's turns. While subagents work, Claude does not say that it is idle, so the chat's
   * turn ends at once. The subagents keep the pane's status at working anyway.
   */
  ended(end: TurnEnded, hasSubagents: boolean): void {
    this.awaitsResult = false;
    if (!this.context.isInTurn()) return;
    if (end.outcome !== 'failed' && this.willSayIdle && !hasSubagents) {
      this.pendingEnd = end;
      this.context.emit({ type: 'turnEnding', outcome: end.outcome });
    } else this.end(end);
  }

  subagentReported(id: string): void {
    this.context.emit({ type: 'subagentEnded', id, wakesParent: !this.context.isInTurn() });
  }

  expectReport(id: string): void {
    if (this.isInterrupting) this.dueReports.add(id);
  }

  reportCame(id: string): void {
    this.dueReports.delete(id);
  }

  stateChanged(state: string): void {
    this.willSayIdle = state !== 'idle';
    if (this.willSayIdle || this.dueReports.size > 0) return;
    if (this.pendingEnd) this.end(this.pendingEnd);
    else this.context.emit({ type: 'idle' });
  }

  private end(end: TurnEnded): void {
    this.reset();
    this.context.emit(end);
  }

  private reset(): void {
    this.wasInterrupted = false;
    this.pendingEnd = null;
    this.dueReports.clear();
  }
}
