import { FolderGit2 } from 'lucide-react';
import { Button } from '../../ui/Button';
import { togglePage } from '../../ui/state';
import { useView } from '../machine/context';
import styles from './Worktrees.module.css';

/** The sidebar's link to the Worktrees page. It is shown while a workspace has a worktree. */
export function WorktreesLink() {
  const hasWorktree = useView((view) => view.layout.workspaces.some(({ worktree }) => worktree));
  if (!hasWorktree) return null;
  return (
    <Button variant="quiet" className={styles.link} onClick={() => togglePage('worktrees')}>
      <FolderGit2 /> Worktrees
    </Button>
  );
}
