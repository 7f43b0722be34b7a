// Subagents that outlive their turn, and the turn that the main thread takes by itself when one of them ends.
// ACP reports neither, so both come from the events of OpenCode's server.
import type { DriverContext } from '../../shared/chat/driver';

export class BackgroundTasks {
  /** A turn without a prompt. No ACP reply will end it, so the main session's `idle` does. */
  private ownTurn: { failure?: string } | null = null;
  private isMainBusy = false;
  private wasInterrupted = false;
  private hasHadSubagents = false;
  /** The id of the call that started each running subagent, by the subagent's session. */
  private readonly calls = new Map<string, string>();

  constructor(private readonly context: Pick<DriverContext, 'emit' | 'isInTurn'>) {}

  started(session: string, callId: string, description: string): void {
    if (this.calls.has(session)) return;
    this.wasInterrupted = false;
    this.hasHadSubagents = true;
    this.calls.set(session, callId);
    this.context.emit({ type: 'subagentStarted', id: callId, description });
  }

  childIdle(session: string): void {
    const id = this.calls.get(session);
    this.calls.delete(session);
    if (id) this.context.emit({ type: 'subagentEnded', id, wakesParent: !this.wasInterrupted && !this.isMainBusy });
  }

  mainBusy(): void {
    if (!this.isMainBusy && this.hasHadSubagents) {
      if (!this.context.isInTurn()) this.ownTurn = {};
      this.context.emit({ type: 'turnStarted' });
    }
    this.isMainBusy = true;
  }

  mainFailed(cause: string): void {
    if (this.ownTurn) this.ownTurn.failure = cause;
  }

  mainIdle(): void {
    const { ownTurn } = this;
    this.isMainBusy = false;
    this.ownTurn = null;
    if (ownTurn?.failure) this.context.emit({ type: 'turnEnded', outcome: 'failed', cause: ownTurn.failure });
    else if (ownTurn) this.context.emit({ type: 'turnEnded', outcome: 'finished' });
  }

  /** Returns the sessions that still run. */
  interrupt(): string[] {
    this.wasInterrupted = true;
    return [...this.calls.keys()];
  }
}
