// The line below a turn's last item: what the turn changed, which leads to its diff, and its undo.
import { FileDiff } from 'lucide-react';
import type { TurnListing } from '../../../protocol/turns';
import { Button } from '../../ui/Button';
import { ChangedLines } from '../../ui/Git';
import { counted } from '../../ui/text';
import { marksOf } from '../changes/turn-marks';
import { useMachine } from '../machine/context';
import { showTurn } from '../navigation/navigation';
import { UndoButton } from '../undo/UndoButton';
import styles from './Transcript.module.css';

export function TurnEnd({ workspaceId, turn }: { workspaceId: string; turn: TurnListing }) {
  const machine = useMachine();
  // The transcript says by itself that a turn failed or was interrupted.
  const marks = marksOf({ ...turn, outcome: null });
  return (
    <div className={styles.turnEnd} data-testid="turn-end">
      {turn.files === 0 ? (
        'No files changed'
      ) : (
        <>
          <Button
            title={`Show the diff of turn ${turn.turn}`}
            onClick={() => showTurn(machine, workspaceId, turn.turn)}
          >
            <FileDiff /> Changed {counted(turn.files, 'file')} <ChangedLines git={turn} />
          </Button>
          <UndoButton workspaceId={workspaceId} target={{ turn: turn.turn }} />
        </>
      )}
      {marks.map(({ icon: Icon, label, explanation }) => (
        <span key={label} title={explanation || undefined}>
          <Icon /> {label}
        </span>
      ))}
    </div>
  );
}
