import { FolderGit2 } from 'lucide-react';
import { Button } from '../../ui/Button';
import list from '../../ui/RowList.module.css';
import { togglePage } from '../../ui/state';
import { useView } from '../machine/context';

/** The sidebar's link to the Worktrees page. It is shown while a workspace has a worktree. */
export function WorktreesLink() {
  const hasWorktree = useView((view) => view.layout.workspaces.some(({ worktree }) => worktree));
  if (!hasWorktree) return null;
  return (
    <Button variant="quiet" className={list.link} onClick={() => togglePage('worktrees')}>
      <FolderGit2 /> Worktrees
    </Button>
  );
}
