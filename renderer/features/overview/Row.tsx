import { Command } from 'cmdk';
import { memo } from 'react';
import { Avatar } from '../../ui/Avatar';
import { ChangedLines } from '../../ui/Git';
import { showHint } from '../../ui/state';
import { StatusMark } from '../../ui/status/StatusMark';
import { UsageBrief } from '../../ui/usage/Usage';
import { useMachine } from '../machine/context';
import type { Machine } from '../machine/machine';
import { showPane, showWorkspace } from '../navigation/navigation';
import type { Entry } from './entries';
import styles from './Overview.module.css';

const OPEN: Record<Entry['kind'], (machine: Machine, id: string) => void> = {
  pane: showPane,
  workspace: showWorkspace,
  external: () => showHint('That agent runs in another terminal, so Codemux cannot open it.'),
};

export const Row = memo(function Row({ kind, id, project, title, place, who, words, git, usage, ...shown }: Entry) {
  const machine = useMachine();
  return (
    <Command.Item className={styles.row} value={id} onSelect={() => OPEN[kind](machine, id)}>
      <Avatar project={project} large />
      <span className={styles.cell}>
        <span className={`${styles.title} truncate`}>{title}</span>
        <span className="truncate">{place}</span>
      </span>
      <span className={styles.cell}>
        <span className={`${styles.words} truncate`}>{words}</span>
        <span className="truncate">{who}</span>
      </span>
      <span className={styles.usage}>{usage && <UsageBrief usage={usage} layout="cell" />}</span>
      <span className={styles.changes}>{git && <ChangedLines git={git} />}</span>
      <span className={styles.status}>
        <StatusMark status={shown} detailed />
      </span>
    </Command.Item>
  );
});
