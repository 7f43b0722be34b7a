import { MessageSquareText, SquareTerminal } from 'lucide-react';
import { useTransition } from 'react';
import type { PaneView } from '../../../protocol/view';
import { IconButton } from '../../ui/Button';
import { useMachine } from '../machine/context';
import { moveSession } from './commands';

export function MoveButton({ pane }: { pane: PaneView }) {
  const machine = useMachine();
  const [isMoving, run] = useTransition();
  if (!pane.can_move_session) return null;
  const [icon, label] =
    pane.kind === 'chat' ? [SquareTerminal, 'Move to a terminal'] : [MessageSquareText, 'Move to a chat'];
  return (
    <IconButton
      icon={icon}
      label={label}
      disabled={isMoving}
      onClick={() => run(() => moveSession(machine, pane.id))}
    />
  );
}
