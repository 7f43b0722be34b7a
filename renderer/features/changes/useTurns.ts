import { useEffect, useReducer } from 'react';
import type { TurnListing } from '../../../protocol/turns';
import { useMachine } from '../machine/context';
import { useQuery } from '../machine/useQuery';

const NONE: TurnListing[] = [];

/** A workspace's turns, oldest first. */
export function useTurns(workspace_id: string): TurnListing[] {
  const machine = useMachine();
  const [revision, reload] = useReducer((count) => count + 1, 0);
  useEffect(() => machine.on('turns', (event) => event.workspace_id === workspace_id && reload()), [workspace_id]);
  useEffect(() => machine.on('attached', reload), []);
  const result = useQuery('turns.list', { workspace_id }, revision);
  return result && 'value' in result ? result.value : NONE;
}
