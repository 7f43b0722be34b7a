import { TriangleAlert } from 'lucide-react';
import { Badge } from '../../ui/Badge';
import { useMachine } from '../machine/context';
import { showConflicts } from './commands';
import { useConflicts } from './useConflicts';

const FILES_IN_TOOLTIP = 5;

/** Nothing for a workspace whose work would merge cleanly. */
export function ConflictsBadge({ workspaceId, tabIndex }: { workspaceId: string; tabIndex?: number }) {
  const machine = useMachine();
  const conflicts = useConflicts(workspaceId);
  const [first, ...others] = conflicts;
  if (!first) return null;
  return (
    <Badge
      icon={TriangleAlert}
      label={`Conflicts with ${first.branch}${others.length > 0 ? ` and ${others.length} more` : ''}`}
      tone={first.workspace_id ? 'plain' : 'warning'}
      data-testid="conflicts"
      tabIndex={tabIndex}
      title={conflicts
        .map(
          ({ branch, files, total }) =>
            `${branch}: ${files.slice(0, FILES_IN_TOOLTIP).join(', ')}${total > FILES_IN_TOOLTIP ? ', …' : ''}`,
        )
        .join('\n')}
      onClick={() => showConflicts(machine, { id: workspaceId })}
    />
  );
}
