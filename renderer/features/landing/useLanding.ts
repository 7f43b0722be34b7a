import { useEffect } from 'react';
import { useStore } from 'zustand';
import type { Landing } from '../../../protocol/landing';
import type { Status } from '../../../protocol/status';
import type { WorkspaceView } from '../../../protocol/view';
import { useMachine, usePanes, useView } from '../machine/context';
import { useQuery } from '../machine/useQuery';
import { readAgain, revisionOf } from './landing';

const IN_TURN: Status[] = ['working', 'permission', 'unknown'];

/** Null until it is read, outside a repository, and if git fails, which the page itself reports. */
export function useLanding({ id, tabs, project_path }: WorkspaceView): Landing | null {
  const machine = useMachine();
  const steps = useStore(revisionOf(machine));
  const statuses = usePanes(tabs).map(({ status }) => status.status);
  const isWorking = statuses.some((status) => IN_TURN.includes(status));
  // The base moves when another checkout of the project does. Edits are not followed while the agent makes them.
  const gitStates = useView(({ layout }) =>
    layout.workspaces
      .filter((other) => other.project_path === project_path && !isWorking && (other.id === id || other.git?.clean))
      .map(({ git }) => JSON.stringify(git))
      .join(),
  );
  const pullRequest = useView(({ pull_requests }) => JSON.stringify({ ...pull_requests[id], checked_at: null }));

  useEffect(() => {
    const onFocus = () => readAgain(machine);
    window.addEventListener('focus', onFocus);
    return () => window.removeEventListener('focus', onFocus);
  }, []);

  const result = useQuery('landing.get', { workspace_id: id }, [steps, isWorking, gitStates, pullRequest].join());
  return result && 'value' in result ? result.value : null;
}
