// Stands in for the diff while there is no file to show, and says why.
import { Check, CircleAlert, FolderGit2 } from 'lucide-react';
import type { ChangesView, Scope } from '../../../protocol/changes';
import { Button } from '../../ui/Button';
import { EmptyState } from '../../ui/EmptyState';
import { spelledOut } from '../../ui/text';
import styles from './Review.module.css';
import type { ChangesQuery } from './useChanges';

interface Props {
  query: ChangesQuery;
  folder: string;
  choose?(scope: Scope): void;
}

function titleOf({ scope, base_branch }: ChangesView): string {
  return {
    unseen: 'Nothing new since you last looked',
    uncommitted: 'No uncommitted changes',
    branch: `No changes against ${spelledOut(base_branch ?? '')}`,
    turn: 'No changes in this turn',
  }[scope];
}

export function NoChanges({ query: { result, refresh }, folder, choose }: Props) {
  if (!result) return <output className={styles.waiting}>Reading the changes…</output>;
  if ('problem' in result) {
    return (
      <EmptyState icon={<CircleAlert />} title="The changes could not be read" role="alert">
        <p>{spelledOut(result.problem)}</p>
        <Button onClick={refresh}>Try again</Button>
      </EmptyState>
    );
  }
  if (!result.value) {
    return (
      <EmptyState icon={<FolderGit2 />} title="Not a git repository">
        <p>
          Run <code>git init</code> in <code>{spelledOut(folder)}</code>, and its changes will show here.
        </p>
      </EmptyState>
    );
  }
  const { scope, base_branch } = result.value;
  return (
    <EmptyState icon={<Check />} title={titleOf(result.value)}>
      {scope !== 'turn' && <p>What an agent edits shows here, for you to comment on.</p>}
      {choose && scope === 'unseen' && (
        <Button onClick={() => choose(base_branch ? 'branch' : 'uncommitted')}>Show all changes</Button>
      )}
      {choose && scope === 'uncommitted' && base_branch && (
        <Button onClick={() => choose('branch')}>Compare with the base branch</Button>
      )}
    </EmptyState>
  );
}
