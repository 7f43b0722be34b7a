import { GitBranch, GitMerge } from 'lucide-react';
import type { KeyboardEvent } from 'react';
import { asTitle } from '../../../protocol/text';
import { mergeLabel } from '../../../protocol/worktree-labels';
import type { WorktreeListing } from '../../../protocol/worktrees';
import { Avatar } from '../../ui/Avatar';
import { Button } from '../../ui/Button';
import list from '../../ui/RowList.module.css';
import { Elapsed } from '../../ui/status/Elapsed';
import { useMachine } from '../machine/context';
import { open } from './actions';
import styles from './Worktrees.module.css';

interface Props {
  worktree: WorktreeListing;
  size: string;
  isClearing: boolean;
  onClear(): void;
}

export function WorktreeRow({ worktree, size, isClearing, onClear }: Props) {
  const machine = useMachine();
  const { path, project, branch, workspace_id, created_at, state, blockers } = worktree;
  const title = asTitle(branch ?? path.split(/[/\\]/).at(-1) ?? path);

  function onKeyDown({ key, repeat, target, currentTarget }: KeyboardEvent) {
    if (key === 'Enter' && !repeat && target === currentTarget) open(machine, worktree);
  }

  return (
    <li className={list.item} data-testid="worktree" tabIndex={-1} onKeyDown={onKeyDown}>
      <Avatar project={project} />
      <div className={list.about}>
        <span className={`${list.title} truncate`} dir="auto" title={path}>
          {title}
        </span>
        <span className="truncate">
          {project}
          {workspace_id && ` · open as ${workspace_id}`}
        </span>
        <span className={list.when}>
          <Elapsed since={created_at} /> old · {size}
        </span>
      </div>
      <div className={list.line}>
        <span className={styles.merge} data-state={state}>
          {state === 'merged' ? <GitMerge /> : <GitBranch />}
          <span className="truncate">{mergeLabel(worktree)}</span>
        </span>
        <Button
          variant="quiet"
          aria-label={`Open ${title}`}
          disabled={isClearing}
          onClick={() => open(machine, worktree)}
        >
          Open
        </Button>
        <Button aria-label={`Clear ${title}`} disabled={isClearing || blockers.length > 0} onClick={onClear}>
          {isClearing ? 'Clearing…' : 'Clear'}
        </Button>
      </div>
      {blockers.length > 0 && <p className={styles.blockers}>Cannot be cleared: {blockers.join('; ')}</p>}
    </li>
  );
}
