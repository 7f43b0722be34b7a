// When a turn begins and ends.
//
// A subagent's report starts a turn of its own, a moment after the subagent or the last turn has ended. So that one
// piece of work finishes once, and an interrupt ends all of it, those endings are held until Claude either begins that
// turn or says that it is idle.
import type { ChatEvent, DriverContext } from '../../shared/chat/driver';

type Ending = Extract<ChatEvent, { type: 'turnEnded' }>;

/** In case it does neither. */
export const LULL_MS = 3000;

export class Turns {
  /** From an interrupt until its turn's end is told. */
  isInterrupting = false;
  /** From a prompt, even one that Claude has not taken up yet, until its turn's end is told. */
  private inTurn = false;
  private heldEnding: Ending | null = null;
  private willSayIdle = false;
  private heldSubagents: string[] = [];
  /** Of subagents that the interrupt has stopped. An older Claude may say that it is idle before it takes one up. */
  private readonly dueReports = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly emit: DriverContext['emit']) {}

  prompted(): void {
    this.inTurn = true;
  }

  interrupted(): void {
    if (this.inTurn) this.isInterrupting = true;
    else this.release();
  }

  began(): void {
    if (!this.inTurn) this.emit({ type: 'turnStarted' });
    this.inTurn = true;
    this.heldEnding = null;
    this.release();
  }

  /** While subagents work, Claude will not say that it is idle, and they hold the status anyway. */
  ended(ending: Ending, hasSubagents: boolean): void {
    if (!this.inTurn) return;
    if (ending.outcome !== 'failed' && this.willSayIdle && !hasSubagents) {
      this.heldEnding = ending;
      this.hold();
    } else this.end(ending);
  }

  subagentReported(id: string): void {
    this.heldSubagents.push(id);
    if (!this.inTurn) this.hold();
    else if (!this.heldEnding) this.release();
  }

  expectReport(id: string): void {
    if (this.isInterrupting) this.dueReports.add(id);
  }

  reportCame(id: string): void {
    this.dueReports.delete(id);
  }

  stateChanged(state: string): void {
    this.willSayIdle = state !== 'idle';
    if (state === 'idle' && this.dueReports.size === 0) this.release();
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private release(): void {
    this.close();
    for (const id of this.heldSubagents.splice(0)) this.emit({ type: 'subagentEnded', id });
    if (this.heldEnding) this.end(this.heldEnding);
  }

  private end(ending: Ending): void {
    this.inTurn = false;
    this.heldEnding = null;
    this.isInterrupting = false;
    this.dueReports.clear();
    this.emit(ending);
  }

  private hold(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.release(), LULL_MS);
  }
}
