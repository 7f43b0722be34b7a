import { Undo2 } from 'lucide-react';
import { memo } from 'react';
import type { WorkspaceView } from '../../../protocol/view';
import { Avatar } from '../../ui/Avatar';
import { IconButton } from '../../ui/Button';
import { Elapsed } from '../../ui/status/Elapsed';
import { StatusMark } from '../../ui/status/StatusMark';
import { useMachine, usePanes, useView } from '../machine/context';
import { isRenamed, shownTime, workspaceTitle } from '../machine/names';
import { statusOf } from '../machine/selectors';
import { toggleParked } from './actions';
import { Item, type ItemProps, OpenButton, QuickActions } from './Item';
import type { Listing } from './listing';
import styles from './ParkedRows.module.css';
import { Section } from './Section';

interface Props extends Pick<Listing, 'activeId' | 'tabStopId'> {
  title: string;
  workspaces: WorkspaceView[];
}

export function ParkedRows({ title, workspaces, activeId, tabStopId }: Props) {
  return (
    <Section title={title} count={workspaces.length}>
      {workspaces.map((workspace) => (
        <Row
          key={workspace.id}
          workspace={workspace}
          active={workspace.id === activeId}
          tabStop={workspace.id === tabStopId}
        />
      ))}
    </Section>
  );
}

const Row = memo(function Row(props: ItemProps) {
  const machine = useMachine();
  const { workspace, active } = props;
  const { id, project, parked, task } = workspace;
  const isAttempt = useView(
    ({ layout }) =>
      !!task &&
      !isRenamed(workspace) &&
      layout.workspaces.some((other) => other.task?.id === task.id && other.id !== id),
  );
  const panes = usePanes(workspace.tabs);
  const shown = statusOf(panes);
  const time = parked && (parked.until ? shownTime(parked.until) : <Elapsed since={parked.since} />);
  return (
    <Item {...{ workspace, panes, active }} className={styles.row} data-testid="parked-row">
      <Avatar project={project} />
      <OpenButton
        {...props}
        panes={panes}
        label={isAttempt ? `${task?.agent} · ${workspaceTitle(workspace, panes)}` : undefined}
      />
      <span className={styles.aside}>{shown.status === 'idle' ? time : <StatusMark status={shown} labelled />}</span>
      <QuickActions>
        <IconButton icon={Undo2} label="Wake" tabIndex={-1} onClick={() => toggleParked(machine, workspace)} />
      </QuickActions>
    </Item>
  );
});
