import { Play, RotateCw, Square } from 'lucide-react';
import type { WorkspaceView } from '../../../protocol/view';
import { IconButton } from '../../ui/Button';
import { CommandButton } from '../commands/CommandButton';
import { useMachine } from '../machine/context';
import { run, stopRun } from './actions';

export function RunButton({ workspace }: { workspace: WorkspaceView }) {
  const machine = useMachine();
  if (!workspace.run?.running)
    return <CommandButton icon={Play} label="Run" command="run.start" onClick={() => run(machine, workspace)} />;
  return (
    <>
      <IconButton icon={RotateCw} label="Run again" onClick={() => run(machine, workspace, true)} />
      <CommandButton
        icon={Square}
        label="Stop running"
        command="run.stop"
        onClick={() => stopRun(machine, workspace)}
      />
    </>
  );
}
