import { SquareDashedMousePointer } from 'lucide-react';
import { CommandButton } from '../commands/CommandButton';
import { useMachine } from '../machine/context';
import { setPointing, usePointing } from './state';

export function PointButton({ workspaceId, disabled }: { workspaceId: string; disabled?: boolean }) {
  const machine = useMachine();
  const isOn = !!usePointing(workspaceId);
  return (
    <CommandButton
      icon={SquareDashedMousePointer}
      label="Point at an element"
      command="browser.point"
      aria-pressed={isOn}
      disabled={disabled && !isOn}
      onClick={() => setPointing(machine, workspaceId, !isOn)}
    />
  );
}
