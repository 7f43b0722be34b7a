import { useSortable } from '@dnd-kit/sortable';
import { BellOff, Check, Clock } from 'lucide-react';
import { memo, type PointerEventHandler } from 'react';
import { askingStatus, hidesResult } from '../../../protocol/inbox';
import { isSetUp } from '../../../protocol/project-commands';
import type { Status } from '../../../protocol/status';
import type { PaneView, WorkspaceView } from '../../../protocol/view';
import { Avatar } from '../../ui/Avatar';
import { Button, IconButton } from '../../ui/Button';
import { Branch, ChangedLines, hasChanges, Operation } from '../../ui/Git';
import { useUi } from '../../ui/state';
import { StatusMark } from '../../ui/status/StatusMark';
import { Sentence } from '../integrations/Sentence';
import { LimitLine } from '../limits/LimitLine';
import { useMachine, usePanes } from '../machine/context';
import type { Machine } from '../machine/machine';
import { agentNames, shownPath } from '../machine/names';
import { firstAsking, limitOf, statusOf } from '../machine/selectors';
import { showChanges } from '../navigation/navigation';
import { Ports } from '../ports/Ports';
import { SetupLine } from '../scripts/SetupLine';
import { isBusy, snooze, toggleParked } from './actions';
import { groupIdOf } from './attempts';
import { Badges } from './Badges';
import styles from './Card.module.css';
import { Item, type ItemProps, OpenButton, QuickActions } from './Item';

/**
 * With these statuses a card shows no detail line, except for a result that is still unseen. A question is in the strip
 * above the cards.
 */
const WITHOUT_DETAIL: Status[] = ['permission', 'working', 'monitoring'];

function dismissUnknown(machine: Machine, panes: PaneView[]): void {
  for (const { id, status } of panes)
    if (status.status === 'unknown' && !status.unheard) machine.act('status.seen', { target: id });
}

/**
 * A workspace's draggable card. Every card's `useSortable` runs again when any card is added, removed or moved, so this
 * component does no other work.
 */
export const Card = memo(function Card(props: ItemProps) {
  const machine = useMachine();
  const { id } = props.workspace;
  const renaming = useUi((ui) => ui.renaming === machine.scoped(id));
  const { setNodeRef, listeners, transform, transition, isDragging } = useSortable({
    id: groupIdOf(props.workspace),
    disabled: renaming,
  });
  const onPointerDown = listeners?.onPointerDown as PointerEventHandler | undefined;
  return <CardFrame {...props} {...{ setNodeRef, onPointerDown, transition, isDragging }} shift={transform?.y} />;
});

/** An attempt's card has none of these, because its group is what is dragged. */
interface CardFrameProps extends ItemProps {
  setNodeRef?(node: HTMLElement | null): void;
  onPointerDown?: PointerEventHandler;
  shift?: number;
  transition?: string;
  isDragging?: boolean;
}

export const CardFrame = memo(function CardFrame({
  setNodeRef,
  onPointerDown,
  shift,
  transition,
  isDragging,
  ...props
}: CardFrameProps) {
  const { workspace, active } = props;
  const panes = usePanes(workspace.tabs);
  return (
    <Item
      {...{ workspace, panes, active, onPointerDown }}
      ref={setNodeRef}
      className={styles.card}
      style={{ transform: shift === undefined ? undefined : `translateY(${shift}px)`, transition }}
      data-testid="card"
      data-dimmed={!askingStatus(statusOf(panes))}
      data-dragging={isDragging}
    >
      <CardContent {...props} panes={panes} />
    </Item>
  );
});

/** Separate from `CardFrame`, which renders again at every step of a drag. */
const CardContent = memo(function CardContent(props: ItemProps & { panes: PaneView[] }) {
  const machine = useMachine();
  const { workspace, panes } = props;
  const shown = statusOf(panes);
  const { status } = shown;
  const detail = hidesResult(shown) ? shown.last_words : !WITHOUT_DETAIL.includes(status) && shown.detail;
  const setup = isSetUp(workspace.setup) ? null : workspace.setup;
  const limit = limitOf(panes);
  const isLimitFailure = status === 'error' && !!shown.limit;
  return (
    <>
      <div className={styles.head}>
        <Avatar project={workspace.project} />
        <span className={`${styles.project} truncate`}>{workspace.project}</span>
        {workspace.muted && <BellOff role="img" aria-label="Muted" />}
        <CardStatus workspace={workspace} panes={panes} />
      </div>
      <div className={styles.title}>
        <OpenButton {...props} />
        {!isBusy(panes) && (
          <QuickActions>
            <IconButton icon={Clock} label="Snooze" tabIndex={-1} onClick={() => snooze(machine, workspace)} />
            <IconButton icon={Check} label="Settle" tabIndex={-1} onClick={() => toggleParked(machine, workspace)} />
          </QuickActions>
        )}
        {status === 'unknown' && !shown.unheard && !setup && (
          <Button
            variant="quiet"
            className={styles.dismiss}
            tabIndex={-1}
            onClick={() => dismissUnknown(machine, panes)}
          >
            Dismiss
          </Button>
        )}
      </div>
      {setup && <SetupLine workspace={workspace} setup={setup} />}
      {detail && detail !== setup?.message && !isLimitFailure && (
        <p className={shown.unheard ? styles.remedy : `${styles.detail} truncate`}>
          {shown.unheard ? <Sentence text={detail} /> : detail}
        </p>
      )}
      {limit && (
        <p className={`${isLimitFailure ? styles.detail : ''} truncate`}>
          <LimitLine limit={limit} />
        </p>
      )}
      {workspace.missing && <p className={`${styles.missing} truncate`}>Folder not found</p>}
      <Operation git={workspace.git} />
      {workspace.git_problem && <p className={`${styles.waiting} truncate`}>Git cannot read this repository</p>}
      {workspace.git_waiting && <p className={`${styles.waiting} truncate`}>Waiting for git to answer</p>}
      <Badges workspace={workspace} />
      <div className={styles.foot}>
        <Place workspace={workspace} />
        <Ports workspaceId={workspace.id} />
        <span className={`${styles.agents} truncate`}>{agentNames(panes)}</span>
      </div>
    </>
  );
});

/** The card's status. "Done · review" is a link to the Changes page. */
function CardStatus({ workspace, panes }: { workspace: WorkspaceView; panes: PaneView[] }) {
  const machine = useMachine();
  const pane = firstAsking(panes);
  const shown = statusOf(panes);
  const mark = <StatusMark status={shown} labelled />;
  if (!pane || shown.status !== 'review' || !workspace.git) return <span className={styles.status}>{mark}</span>;
  return (
    <button
      type="button"
      className={`${styles.status} ${styles.link}`}
      tabIndex={-1}
      onClick={() => showChanges(machine, workspace.id, pane.id)}
    >
      {mark}
    </button>
  );
}

function Place({ workspace: { id, git, path } }: { workspace: WorkspaceView }) {
  const machine = useMachine();
  // Read the home folder without subscribing. It never changes, and every card's subscription would run at each change
  // of any pane.
  const home = useMachine().view.host.user_home;
  if (!git) return <span className="truncate">{shownPath(path, home)}</span>;
  return (
    <>
      <Branch git={git} />
      {hasChanges(git) && (
        <button
          type="button"
          className={styles.link}
          tabIndex={-1}
          title="Show changes"
          onClick={() => showChanges(machine, id)}
        >
          <ChangedLines git={git} />
        </button>
      )}
    </>
  );
}
