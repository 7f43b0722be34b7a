// Connects the panes to the features that record and undo their turns. The panes replay their journals before any
// feature has started, so the changes are held until then.
import { setTimeout as sleep } from 'node:timers/promises';
import type { TurnChange } from '../status/turn-changes';

/** A slow disk or a huge repository delays a prompt or a script by at most this. */
const WAIT_LIMIT_MS = 3000;
const MAX_HELD = 10_000;

export interface TurnSource {
  id: string;
  workspaceId: string;
  cwd: string;
}

export interface TurnListener {
  /** Runs while a hook waits, so it must be quick. With `isReplayed`, the change happened while the app was away. */
  changed(pane: TurnSource, change: TurnChange, isReplayed: boolean): void;
  /** An agent has started in a terminal, so a turn may follow. */
  arrived(pane: TurnSource): void;
  /** Resolves once the files are recorded as they are before a prompt that Codemux is about to give. */
  beforePrompt(pane: TurnSource, prompt: string): Promise<void>;
  /** Resolves once the files are recorded as the pane's last turn left them. */
  afterTurn(pane: TurnSource): Promise<void>;
}

export interface NotedPrompt {
  text: string;
  /** Call this once the agent has the prompt. */
  sent?(): void;
}

const limited = async (waiting: Promise<void> | undefined) =>
  waiting && Promise.race([waiting.catch(() => {}), sleep(WAIT_LIMIT_MS, undefined, { ref: false })]);

export class TurnFeed {
  /** Every prompt through Codemux passes this. The undo feature sets it, to end the prompt with what was undone. */
  withUndoNote = (_pane: TurnSource, text: string): NotedPrompt => ({ text });
  private listener: TurnListener | null = null;
  private readonly held: { pane: TurnSource; change: TurnChange }[] = [];
  private readonly startedAt = Date.now();

  listen(listener: TurnListener): void {
    this.listener = listener;
    const held = this.held.splice(0).sort((a, b) => a.change.at - b.change.at);
    for (const { pane, change } of held) listener.changed(pane, change, true);
  }

  add(pane: TurnSource, change: TurnChange): void {
    if (this.listener) this.listener.changed(pane, change, change.at < this.startedAt);
    else if (this.held.length < MAX_HELD) this.held.push({ pane, change });
  }

  arrived(pane: TurnSource): void {
    this.listener?.arrived(pane);
  }

  /** Never rejects. */
  beforePrompt(pane: TurnSource, prompt: string): Promise<void> {
    return limited(this.listener?.beforePrompt(pane, prompt));
  }

  /** For a script that has waited for a turn, and may edit files as soon as it goes on. Never rejects. */
  afterTurn(pane: TurnSource): Promise<void> {
    return limited(this.listener?.afterTurn(pane));
  }
}
