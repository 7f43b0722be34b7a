import { CircleCheck, CircleDashed, CircleEllipsis, CircleHelp, CircleX, ShieldQuestion } from 'lucide-react';
import type { Check } from '../../../protocol/checks';
import { Badge, type BadgeProps } from '../../ui/Badge';
import { useMachine } from '../machine/context';
import { showCheck } from './actions';
import { useCheck } from './useCheck';

type Look = Pick<BadgeProps, 'icon' | 'label' | 'tone'>;

const BY_STATE: Record<Check['state'], Look> = {
  running: { icon: CircleEllipsis, label: 'Checking' },
  passed: { icon: CircleCheck, label: 'Passed', tone: 'good' },
  failed: { icon: CircleX, label: 'Failed', tone: 'bad' },
  stale: { icon: CircleDashed, label: 'Check stale' },
};

const BY_REASON: Partial<Record<NonNullable<Check['reason']>, Look>> = {
  silent: { icon: CircleHelp, label: 'Check may be stuck', tone: 'warning' },
  postponed: { icon: CircleDashed, label: 'Check postponed' },
  stopped: { icon: CircleDashed, label: 'Check stopped' },
  unaccepted: { icon: ShieldQuestion, label: 'Check needs consent', tone: 'warning' },
  fault: { icon: CircleHelp, label: 'No verdict', tone: 'warning' },
};

const lookOf = ({ state, reason }: Check): Look => (reason && BY_REASON[reason]) ?? BY_STATE[state];

/** Nothing for a workspace that was never checked. */
export function CheckBadge({ workspaceId, tabIndex }: { workspaceId: string; tabIndex?: number }) {
  const machine = useMachine();
  const check = useCheck(workspaceId);
  if (!check) return null;
  return (
    <Badge
      {...lookOf(check)}
      data-testid="check"
      data-state={check.state}
      tabIndex={tabIndex}
      title={check.message}
      onClick={() => showCheck(machine, { id: workspaceId })}
    />
  );
}
