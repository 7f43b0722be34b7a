// Tracks Copilot's running subagents. A subagent that fails may never report its end, and would then keep every later
// turn open.
import type { Signal } from '../../status/signal';
import { workStarted } from '../shared/events';

export interface Subagent {
  id: string;
  name: string | null;
  /** The subagent has sent a hook since the end of the last turn. */
  wasHeard: boolean;
}

export const subagentEnded = ({ id }: Pick<Subagent, 'id'>): Signal => ({ type: 'taskEnded', id });

export function withHeardSubagent(subagents: Subagent[], id: string, name: string | null): Subagent[] {
  if (!subagents.some((subagent) => subagent.id === id)) return [...subagents, { id, name, wasHeard: true }];
  return subagents.map((known) => (known.id === id ? { id, name: name ?? known.name, wasHeard: true } : known));
}

/** Subagents that sent a hook during this turn keep it open. The others count as ended. */
export const subagentsAtTurnEnd = (subagents: Subagent[]) => ({
  signals: subagents.map((subagent) =>
    subagent.wasHeard ? workStarted(subagent.id, subagent.name) : subagentEnded(subagent),
  ),
  remaining: subagents.filter(({ wasHeard }) => wasHeard).map((subagent) => ({ ...subagent, wasHeard: false })),
});
