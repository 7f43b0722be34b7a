// Keeps one view of a workspace's changes current.
import { useEffect, useMemo, useReducer, useState } from 'react';
import type { WorkspaceView } from '../../../protocol/view';
import type { ChosenChanges } from '../../ui/state';
import { useKeys } from '../../ui/useKeys';
import { useMachine, usePanes } from '../machine/context';
import { useQuery } from '../machine/useQuery';
import { loadComments } from './comments';
import { useIsLooking } from './marks';

/** With `hasEnded`, the chosen view is a turn that is over, so no edit can change it. */
export function useChanges(workspace: WorkspaceView, { scope, turn }: ChosenChanges, hasEnded = false) {
  const machine = useMachine();
  const { id: workspace_id } = workspace;
  const [refreshes, refresh] = useReducer((count) => count + 1, 0);
  // In a large repository `workspace.git` follows the files by seconds, and an agent's last edit should not wait for it.
  const isWorking = usePanes(workspace.tabs).some(({ status }) => status.status === 'working');
  const [stops, countStop] = useReducer((count) => count + 1, 0);
  useEffect(() => (isWorking ? countStop : undefined), [isWorking]);
  const revision = JSON.stringify([refreshes, hasEnded || [workspace.git, workspace.missing, stops]]);

  // Reading a file marks it as seen. The starting point stays for the visit, so that the file stays listed.
  const [since, setSince] = useState<string>();
  // The first list is a quick one, and the full one follows at once.
  const [quick, setQuick] = useState(scope !== 'unseen' && scope !== 'turn');
  // The list that gave `since` started from there, so a new `since` alone is no reason to read it again.
  const params = useMemo(
    () => ({ workspace_id, scope, turn, quick, since: scope === 'unseen' ? since : undefined }),
    [workspace_id, scope, turn, quick, revision],
  );
  const result = useQuery('changes.list', params, revision);
  const changes = result && 'value' in result ? result.value : null;
  if (result && quick) setQuick(false);
  if (changes?.last_seen && !since) setSince(changes.last_seen);

  // This takes a snapshot, so it waits for the agent's last edit.
  const canRestore = useIsLooking() && !isWorking;
  useEffect(() => {
    if (since && canRestore) machine.client.tell('changes.restore_seen', { workspace_id, since });
  }, [since, canRestore, workspace.git?.stamp]);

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
  const isSwitching = !!result && (result.params.scope !== scope || result.params.turn !== turn);
  return { result, changes, isSwitching, refresh, refreshes };
}

export type ChangesQuery = ReturnType<typeof useChanges>;
