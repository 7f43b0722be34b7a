// Subagents that outlive their turn, and the turn that the main thread takes by itself when one ends. The protocol tells of neither.
import type { DriverContext } from '../../shared/chat/driver';

/** How long after a subagent's end the main thread's own turn may take to begin. */
const WAKES_WITHIN_MS = 5000;

interface Task {
  callId: string;
  /** Set once it has ended. It is kept until the main thread wakes, so that the pane does not finish twice. */
  lingering?: NodeJS.Timeout;
}

export class BackgroundTasks {
  /** A prompt awaits its reply, which will end its turn. */
  isPrompted = false;
  private ownTurn: { failure?: string } | null = null;
  private isMainBusy = false;
  private wasInterrupted = false;
  /** By session. An ended one stays, as null. */
  private readonly tasks = new Map<string, Task | null>();

  constructor(private readonly emit: DriverContext['emit']) {}

  started(session: string, callId: string, description: string): void {
    if (this.tasks.get(session)) return;
    this.wasInterrupted = false;
    this.tasks.set(session, { callId });
    this.emit({ type: 'subagentStarted', id: callId, description });
  }

  childIdle(session: string): void {
    const task = this.tasks.get(session);
    if (this.wasInterrupted || this.isMainBusy) this.end(session);
    else if (task) task.lingering ??= setTimeout(() => this.end(session), WAKES_WITHIN_MS).unref();
  }

  mainBusy(): void {
    if (!this.isMainBusy && !this.isPrompted && this.tasks.size > 0) {
      this.ownTurn = {};
      this.emit({ type: 'turnStarted' });
    }
    this.isMainBusy = true;
    for (const [session, task] of this.tasks) if (task?.lingering) this.end(session);
  }

  mainFailed(cause: string): void {
    if (this.ownTurn) this.ownTurn.failure = cause;
  }

  mainIdle(): void {
    const { ownTurn } = this;
    this.isMainBusy = false;
    this.ownTurn = null;
    if (ownTurn?.failure) this.emit({ type: 'turnEnded', outcome: 'failed', cause: ownTurn.failure });
    else if (ownTurn) this.emit({ type: 'turnEnded', outcome: 'finished' });
  }

  /** Gives the sessions that still run. */
  interrupt(): string[] {
    this.wasInterrupted = true;
    for (const [session, task] of this.tasks) if (task?.lingering) this.end(session);
    return [...this.tasks].flatMap(([session, task]) => (task ? session : []));
  }

  private end(session: string): void {
    const task = this.tasks.get(session);
    if (!task) return;
    clearTimeout(task.lingering);
    this.tasks.set(session, null);
    this.emit({ type: 'subagentEnded', id: task.callId });
  }
}
