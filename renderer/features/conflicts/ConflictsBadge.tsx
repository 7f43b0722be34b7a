import { TriangleAlert } from 'lucide-react';
import { Badge } from '../../ui/Badge';
import { useMachine } from '../machine/context';
import { showChanges } from '../navigation/navigation';
import { useConflicts } from './useConflicts';

/** Nothing for a workspace whose work would merge cleanly. */
export function ConflictsBadge({ workspaceId, tabIndex }: { workspaceId: string; tabIndex?: number }) {
  const machine = useMachine();
  const conflicts = useConflicts(workspaceId);
  const [first, ...others] = conflicts;
  if (!first) return null;
  return (
    <Badge
      shrinks
      icon={TriangleAlert}
      label={`Conflicts with ${first.branch}${others.length > 0 ? ` +${others.length}` : ''}`}
      tone={first.workspace_id ? 'plain' : 'warning'}
      data-testid="conflicts"
      tabIndex={tabIndex}
      title={conflicts.map(({ branch, files }) => `${branch}: ${files.join(', ')}`).join('\n')}
      onClick={() => showChanges(machine, workspaceId)}
    />
  );
}
