// A subagent that fails may never say that it has stopped, and would hold every later turn open.
import type { Signal } from '../../status/signal';
import { workStarted } from './events';

export class Subagents {
  private readonly running = new Map<string, { name: string | null; wasHeard: boolean }>();

  has(id: string): boolean {
    return this.running.has(id);
  }

  heard(id: string, name: string | null = null): void {
    this.running.set(id, { name: name ?? this.running.get(id)?.name ?? null, wasHeard: true });
  }

  ended(id: string): Signal {
    this.running.delete(id);
    return { type: 'taskEnded', id };
  }

  allEnded(): Signal[] {
    return [...this.running.keys()].map((id) => this.ended(id));
  }

  /** Those that have been heard since the end of the last turn hold this one open. The others are given up. */
  atEndOfTurn(): Signal[] {
    return [...this.running].map(([id, subagent]) => {
      if (!subagent.wasHeard) return this.ended(id);
      subagent.wasHeard = false;
      return workStarted(id, subagent.name);
    });
  }
}
