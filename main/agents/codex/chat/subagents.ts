// Tracks subagents, each of which is a thread. Codex also has threads that no item announces, such as its reviewer's.
// Those are ignored.
import type { DriverContext } from '../../shared/chat/driver';
import type { Item } from './items';

const AT_WORK = ['pendingInit', 'running'];

export class Subagents {
  private readonly descriptions = new Map<string, string>();
  /** The current turn of each thread other than the main one. Null once that turn has ended. */
  private readonly turns = new Map<string, string | null>();
  private readonly working = new Set<string>();

  constructor(private readonly emit: DriverContext['emit']) {}

  /** The working subagents, each with its turn, or with null if that has not begun. */
  atWork = (): [thread: string, turn: string | null][] =>
    [...this.working].map((id) => [id, this.turns.get(id) ?? null]);

  /** A subagent's first turn may begin, and even end, before or after the item that announces the subagent. */
  noteItem(item: Item): void {
    if (item.type === 'subAgentActivity') this.announce(item.agentThreadId, item.agentPath, item.kind === 'started');
    if (item.type !== 'collabAgentToolCall') return;
    for (const [id, { status }] of Object.entries(item.agentsStates)) {
      this.announce(id, item.prompt || 'Subagent', item.tool === 'spawnAgent' && AT_WORK.includes(status));
      if (!AT_WORK.includes(status) && !this.turns.get(id)) this.ended(id);
    }
  }

  turnStarted(id: string, turn: string): void {
    this.turns.set(id, turn);
    this.begin(id);
  }

  ended(id: string): void {
    this.turns.set(id, null);
    if (this.working.delete(id)) this.emit({ type: 'subagentEnded', id });
  }

  private announce(id: string, description: string, isNew: boolean): void {
    if (!this.descriptions.has(id)) this.descriptions.set(id, description);
    if (this.turns.get(id) || (isNew && !this.turns.has(id))) this.begin(id);
  }

  private begin(id: string): void {
    const description = this.descriptions.get(id);
    if (description === undefined || this.working.has(id)) return;
    this.working.add(id);
    this.emit({ type: 'subagentStarted', id, description });
  }
}
