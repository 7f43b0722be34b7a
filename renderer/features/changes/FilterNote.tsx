// Stands in for the diff of a file whose git filter could not be run, and offers to run it.
import { Funnel } from 'lucide-react';
import type { Changes } from '../../../protocol/changes';
import { Button } from '../../ui/Button';
import { EmptyState } from '../../ui/EmptyState';
import { spelledOut } from '../../ui/text';
import { useMachine } from '../machine/context';
import styles from './Diff.module.css';

export function FilterNote({ workspaceId: workspace_id, changes }: { workspaceId: string; changes: Changes }) {
  const machine = useMachine();
  const { unaccepted_programs: programs, filter_failure } = changes;
  return (
    <EmptyState icon={<Funnel />} title="This file was not compared">
      {filter_failure && (
        <p>
          It needs a git filter, and one has failed ({spelledOut(filter_failure)}). Install or repair that program, and
          press R.
        </p>
      )}
      {programs.length > 0 && (
        <>
          <p>
            It needs a git filter, and these programs are named only by this repository’s own settings. Allow them if
            you set them up, or trust where the folder came from.
          </p>
          <pre className={styles.programs}>{programs.map(spelledOut).join('\n')}</pre>
          <Button onClick={() => machine.act('changes.accept_programs', { workspace_id, programs })}>
            Allow in this repository
          </Button>
        </>
      )}
    </EmptyState>
  );
}
