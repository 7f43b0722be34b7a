import { Command } from 'cmdk';
import { memo } from 'react';
import { showPane, showWorkspace } from '../commands/navigation';
import { paneName, whereabouts } from '../core/names';
import { StatusMark } from '../status/StatusMark';
import { Avatar } from '../ui/Avatar';
import { ChangedLines } from '../workspaces/Git';
import type { Entry } from './entries';
import styles from './Overview.module.css';

export const Row = memo(function Row({ id, workspace, pane, title, shown }: Entry) {
  const { project, git } = workspace;
  return (
    <Command.Item className={styles.row} value={id} onSelect={() => (pane ? showPane(id) : showWorkspace(id))}>
      <Avatar project={project} large />
      <span className={styles.cell}>
        <span className={`${styles.title} truncate`}>{title}</span>
        <span className="truncate">{whereabouts(workspace)}</span>
      </span>
      <span className={styles.cell}>
        <span className={`${styles.words} truncate`}>{shown.detail ?? pane?.title}</span>
        <span className="truncate">{pane ? `${paneName(pane)} · ${id}` : 'No agent'}</span>
      </span>
      <span className={styles.changes}>{git && <ChangedLines git={git} />}</span>
      <span className={styles.status}>
        <StatusMark status={shown} detailed />
      </span>
    </Command.Item>
  );
});
