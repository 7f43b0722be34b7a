// Stops the process of a browser that nobody has needed for a while. Its tabs and logins stay, for the next action.

/** Long enough to read an agent's answer and prompt it again, with the page still as the agent left it. */
const UNNEEDED_FOR_MS = 3 * 60_000;

interface Parts {
  /** Whether the workspace's browser runs, although no agent, window or pane needs it. */
  isUnneeded(workspaceId: string): boolean;
  suspend(workspaceId: string): void;
}

export class Suspensions {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  /** One entry for each action under way, also for those that do not make the browser live. */
  private readonly actions = new Set<{ workspaceId: string }>();

  constructor(private readonly parts: Parts) {}

  /** Call this whenever `isUnneeded` may have changed. */
  reconsider(workspaceId: string): void {
    const isBusy = [...this.actions].some((action) => action.workspaceId === workspaceId);
    if (isBusy || !this.parts.isUnneeded(workspaceId)) {
      clearTimeout(this.timers.get(workspaceId));
      this.timers.delete(workspaceId);
    } else if (!this.timers.has(workspaceId)) {
      this.timers.set(workspaceId, setTimeout(() => this.suspend(workspaceId), UNNEEDED_FOR_MS).unref());
    }
  }

  /** An action has begun. Returns the function to call when it ends. */
  begin(workspaceId: string): () => void {
    const action = { workspaceId };
    this.actions.add(action);
    this.reconsider(workspaceId);
    return () => {
      this.actions.delete(action);
      this.reconsider(workspaceId);
    };
  }

  private suspend(workspaceId: string): void {
    this.timers.delete(workspaceId);
    this.parts.suspend(workspaceId);
  }
}
