import type { KeyboardEvent } from 'react';
import type { ClosedItem } from '../../../protocol/closed';
import { daysUntil, shownSize } from '../../../protocol/retention';
import { Avatar } from '../../ui/Avatar';
import { Button } from '../../ui/Button';
import list from '../../ui/RowList.module.css';
import { Elapsed } from '../../ui/status/Elapsed';
import { useMachine } from '../machine/context';
import styles from './Closed.module.css';
import { DeleteButton } from './DeleteButton';
import { reopen } from './reopening';

const KINDS: Record<ClosedItem['kind'], string> = { pane: 'Pane', tab: 'Tab', workspace: 'Workspace' };

export function ClosedRow({ item }: { item: ClosedItem }) {
  const machine = useMachine();
  const { id, kind, title, project, path, pane_ids, agents, unseen, closed_at, expires_at, bytes, worktree } = item;
  const facts = [project, `${KINDS[kind]} ${id}`, pane_ids.length > 1 && `${pane_ids.length} panes`, agents.join(' ')];

  function onKeyDown({ key, repeat, target, currentTarget }: KeyboardEvent) {
    if (key === 'Enter' && !repeat && target === currentTarget) reopen(machine, id);
  }

  return (
    <li className={list.item} data-testid="closed-item" tabIndex={-1} onKeyDown={onKeyDown}>
      <Avatar project={project} />
      <div className={list.about}>
        <span className={`${list.title} truncate`} dir="auto" title={title}>
          {title}
        </span>
        {unseen && <span className={styles.unseen}>Unseen result</span>}
        <span className={list.when} title={`Kept for ${daysUntil(expires_at)}`}>
          <Elapsed since={closed_at} /> ago · {shownSize(bytes)}
        </span>
      </div>
      <div className={list.line}>
        <span className="truncate" title={path}>
          {facts.filter(Boolean).join(' · ')}
        </span>
        <DeleteButton
          label="Delete…"
          confirmation="Delete for good"
          onDelete={() => machine.act('closed.delete', { ids: [id] })}
        />
        <Button onClick={() => reopen(machine, id)}>Reopen</Button>
      </div>
      {worktree && (
        <div className={list.line}>
          <span className="truncate" title={worktree.path}>
            Worktree kept for {daysUntil(worktree.expires_at)} · {shownSize(worktree.bytes)}
            {worktree.branch && ` · ${worktree.branch}`}
          </span>
          <DeleteButton
            label="Delete worktree…"
            confirmation="Delete worktree for good"
            onDelete={() => machine.act('closed.delete', { ids: [id], worktree_only: true })}
          />
        </div>
      )}
    </li>
  );
}
