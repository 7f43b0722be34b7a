// The collapsed sidebar.
import { PanelLeftOpen, Plus, RadioTower, Search } from 'lucide-react';
import { memo } from 'react';
import type { PaneStatus } from '../../../protocol/status';
import type { WorkspaceView } from '../../../protocol/view';
import { Avatar } from '../../ui/Avatar';
import { useUi } from '../../ui/state';
import { StatusMark } from '../../ui/status/StatusMark';
import { CommandButton } from '../commands/CommandButton';
import { useMachine, usePanes, useView } from '../machine/context';
import { workspaceTitle } from '../machine/names';
import { statusOf } from '../machine/selectors';
import { showPane } from '../navigation/navigation';
import { openQuestion } from '../questions/actions';
import { isQuestion, useWaits } from '../questions/waits';
import { SIDEBAR_ID } from './focus';
import { InboxButton } from './InboxButton';
import { Item, type ItemProps, OpenButton } from './Item';
import { onSidebarKey } from './keys';
import { useListing } from './listing';
import { Notices } from './Notices';
import { PAGES } from './pages';
import styles from './Rail.module.css';

export function Rail() {
  const machine = useMachine();
  const { cards, snoozed, settled, activeId, tabStopId } = useListing();
  const open = useUi((ui) => ui.page);
  const list = (label: string, workspaces: WorkspaceView[]) =>
    workspaces.length > 0 && (
      <ul aria-label={label}>
        {workspaces.map((workspace) => (
          <Tile
            key={workspace.id}
            workspace={workspace}
            active={workspace.id === activeId}
            tabStop={workspace.id === tabStopId}
          />
        ))}
      </ul>
    );
  return (
    <nav
      id={SIDEBAR_ID}
      className={styles.rail}
      aria-label="Sidebar"
      onKeyDown={(event) => onSidebarKey(machine, event)}
    >
      <CommandButton command="palette.open" icon={Search} label="Search" />
      <CommandButton command="workspace.new" icon={Plus} label="New task" />
      <InboxButton />
      <Waiting />
      <div className={styles.lists}>
        {list('Workspaces', cards)}
        <ElsewhereTile />
        {list('Snoozed and settled', [...snoozed, ...settled])}
      </div>
      <div className={styles.notices}>
        <Notices />
      </div>
      {PAGES.map(({ page, ...look }) => (
        <CommandButton key={page} command={`${page}.open`} aria-pressed={page === open} {...look} />
      ))}
      <CommandButton command="sidebar.toggle" icon={PanelLeftOpen} label="Expand sidebar" />
    </nav>
  );
}

/**
 * Replaces the Needs-you list in the collapsed sidebar, since the tile of the agent that asks may be scrolled out of
 * view.
 */
function Waiting() {
  const machine = useMachine();
  const waiting = useWaits();
  const [longest] = waiting;
  if (!longest) return null;
  const question = waiting.find(isQuestion);
  const label = `Needs you · ${waiting.length}`;
  return (
    <button
      type="button"
      className={styles.waiting}
      aria-label={label}
      title={label}
      onClick={() => (question ? openQuestion(machine, question) : showPane(machine, longest.id))}
    >
      <StatusMark status={{ status: 'permission' }} />
      {waiting.length}
    </button>
  );
}

/** One tile for all the agents in other terminals, with the highest of their statuses. */
function ElsewhereTile() {
  const { entries, total } = useView((view) => view.elsewhere);
  const [highest] = entries;
  if (!highest) return null;
  return (
    <div className={styles.elsewhere}>
      <CommandButton command="overview.open" icon={RadioTower} label={`Elsewhere · ${total}`} />
      <Badge status={highest.status} unseen={entries.some(({ unseen }) => unseen)} />
    </div>
  );
}

function Badge({ status, unseen }: Pick<PaneStatus, 'status' | 'unseen'>) {
  if (status === 'idle') return null;
  return (
    <span className={styles.badge}>
      <StatusMark status={{ status, unseen }} still={status === 'working'} />
    </span>
  );
}

const Tile = memo(function Tile(props: ItemProps) {
  const { workspace, active } = props;
  const panes = usePanes(workspace.tabs);
  return (
    <Item
      {...{ workspace, panes, active }}
      className={styles.tile}
      data-testid="rail-tile"
      data-parked={workspace.parked !== null}
    >
      <OpenButton {...props} panes={panes}>
        <Avatar project={workspace.project} title={workspaceTitle(workspace, panes)} large />
      </OpenButton>
      <Badge {...statusOf(panes)} />
    </Item>
  );
});
