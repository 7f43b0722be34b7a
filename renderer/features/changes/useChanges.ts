// Keeps one view of a workspace's changes current.
import { useEffect, useReducer, useState } from 'react';
import type { WorkspaceView } from '../../../protocol/view';
import type { ChosenChanges } from '../../ui/state';
import { useKeys } from '../../ui/useKeys';
import { useMachine, usePanes } from '../machine/context';
import { useQuery } from '../machine/useQuery';
import { loadComments } from './comments';
import { useIsLooking } from './marks';

/** A change of `turnsRevision` reads the list again. */
export function useChanges(workspace: WorkspaceView, chosen: ChosenChanges, turnsRevision?: unknown) {
  const machine = useMachine();
  const { id: workspace_id } = workspace;
  const panes = usePanes(workspace.tabs);
  const [refreshes, refresh] = useReducer((count) => count + 1, 0);
  const statuses = panes.map(({ status }) => status.status);
  const revision = JSON.stringify([refreshes, workspace.git, workspace.missing, statuses, turnsRevision]);

  // Reading a file marks it as seen. The starting point stays for the visit, so that the file stays listed.
  const [since, setSince] = useState<string>();
  // The first list is a quick one, and the full one follows at once.
  const [quick, setQuick] = useState(true);
  const params = { workspace_id, ...chosen, quick, since: chosen.scope === 'unseen' ? since : undefined };
  const result = useQuery('changes.list', params, revision);
  const changes = result && 'value' in result ? result.value : null;
  if (result && quick) setQuick(false);
  if (changes?.last_seen && !since) setSince(changes.last_seen);
  const isLooking = useIsLooking();
  useEffect(() => {
    if (since && isLooking) machine.client.tell('changes.restore_seen', { workspace_id, since });
  }, [since, isLooking, workspace.git?.stamp]);

  useEffect(() => {
    const reload = () => {
      refresh();
      loadComments(machine, workspace_id);
    };
    loadComments(machine, workspace_id);
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, [workspace_id]);
  useKeys({ r: refresh });
  const isSwitching = !!result && (result.params.scope !== chosen.scope || result.params.turn !== chosen.turn);
  return { result, changes, isSwitching, refresh, refreshes };
}

export type ChangesQuery = ReturnType<typeof useChanges>;
