// The parts that every form of a workspace in the sidebar shares (a card, a parked row, or a tile in the collapsed
// sidebar): a menu, a hover card, and a button that opens the workspace.
import { HoverCard } from 'radix-ui';
import { type ComponentProps, type PointerEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { hidesResult, lineOf } from '../../../protocol/inbox';
import { statusLabel } from '../../../protocol/names';
import type { PaneView, WorkspaceView } from '../../../protocol/view';
import { RenameField } from '../../ui/RenameField';
import { blocksPaneFocus, useUi } from '../../ui/state';
import { UNSEEN_LABEL } from '../../ui/status/StatusMark';
import { ContextMenu } from '../commands/ContextMenu';
import { focusedWorkspace } from '../commands/targets';
import { useMachine } from '../machine/context';
import { agentNames, workspaceTitle } from '../machine/names';
import { statusOf } from '../machine/selectors';
import { showWorkspace } from '../navigation/navigation';
import { keepTerminalFocused } from '../navigation/visible-panes';
import { usePorts } from '../ports/usePorts';
import { usePullRequest } from '../pull-requests/usePullRequest';
import { menuOf, rename } from './actions';
import { moveFocusOnRemoval, scrollToWorkspace } from './focus';
import styles from './Item.module.css';
import { Summary } from './Summary';

const OPEN_DELAY_MS = 500;
const CLOSE_DELAY_MS = 80;

export interface ItemProps {
  workspace: WorkspaceView;
  active: boolean;
  tabStop: boolean;
  /** Replaces the title, which the attempts at one task share. */
  label?: string;
}

type Props = Omit<ItemProps, 'tabStop' | 'label'> & { panes: PaneView[] } & ComponentProps<'li'>;

export function Item({ workspace, panes, active, className, ...props }: Props) {
  const machine = useMachine();
  // The menu lists the ports, so it is built again when they change.
  usePorts(workspace.id);
  usePullRequest(workspace.id);
  const [open, setOpen] = useState(false);
  const shown = useUi((ui) => open && !blocksPaneFocus(ui));
  /**
   * True once the pointer has moved over this item, false after a click, and null while the pointer is elsewhere. The
   * hover card covers a terminal, so it opens only when the user points at the item on purpose.
   */
  const pointing = useRef<boolean>(null);

  function onOpenChange(wanted: boolean) {
    const hasKeyboard = focusedWorkspace(machine)?.id === workspace.id;
    setOpen(wanted && (pointing.current ?? hasKeyboard));
  }

  const watchPointer = {
    onPointerMove({ buttons }: PointerEvent) {
      pointing.current ??= buttons === 0;
    },
    onPointerDownCapture() {
      pointing.current = false;
      setOpen(false);
    },
    onPointerLeave() {
      pointing.current = null;
    },
  };

  return (
    <HoverCard.Root open={shown} onOpenChange={onOpenChange} openDelay={OPEN_DELAY_MS} closeDelay={CLOSE_DELAY_MS}>
      <ContextMenu groups={menuOf(machine, workspace, panes)}>
        <HoverCard.Trigger asChild {...watchPointer}>
          <li
            className={`${styles.item} ${className}`}
            data-machine={machine.id}
            data-workspace-id={workspace.id}
            data-status={statusOf(panes).status}
            data-unseen={panes.some(({ status }) => status.unseen)}
            data-active={active}
            {...props}
          />
        </HoverCard.Trigger>
      </ContextMenu>
      <HoverCard.Portal>
        <HoverCard.Content asChild side="right" align="start" sideOffset={18} collisionPadding={8}>
          <aside className={styles.hoverCard} aria-label="About this workspace" data-testid="hover-card">
            <Summary workspace={workspace} panes={panes} />
          </aside>
        </HoverCard.Content>
      </HoverCard.Portal>
    </HoverCard.Root>
  );
}

interface OpenButtonProps extends ItemProps {
  panes: PaneView[];
  /** Content to show in place of the title. */
  children?: ReactNode;
}

/** The item's title, as a button whose click area covers the whole item. */
export function OpenButton({ workspace, panes, active, tabStop, label, children }: OpenButtonProps) {
  const machine = useMachine();
  const { id, project } = workspace;
  const renaming = useUi((ui) => ui.renaming === machine.scoped(id));
  const title = label ?? workspaceTitle(workspace, panes);
  const shown = statusOf(panes);
  const description = [statusLabel(shown), hidesResult(shown) && UNSEEN_LABEL, lineOf(shown), project];

  useEffect(() => {
    if (active) scrollToWorkspace(machine, id);
  }, [active, id]);

  if (renaming) {
    const save = (name: string) => machine.act('workspace.rename', { workspace_id: id, name });
    return <RenameField id={id} label="Workspace name" name={title} onRename={save} />;
  }
  return (
    <button
      ref={moveFocusOnRemoval}
      type="button"
      className={styles.openButton}
      data-opens={machine.scoped(id)}
      tabIndex={tabStop ? 0 : -1}
      aria-label={title}
      aria-description={[...description, agentNames(panes)].filter(Boolean).join(', ')}
      aria-current={active}
      onMouseDown={keepTerminalFocused}
      onClick={() => showWorkspace(machine, id)}
      onDoubleClick={() => rename(machine, workspace)}
    >
      {children ?? <span className="truncate">{title}</span>}
    </button>
  );
}

/** Buttons that appear on hover. Keyboard users have a letter key for each. */
export function QuickActions({ children }: { children: ReactNode }) {
  return (
    <span className={styles.quick} aria-hidden>
      {children}
    </span>
  );
}
