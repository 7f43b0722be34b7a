import { useSortable } from '@dnd-kit/sortable';
import type { PointerEventHandler } from 'react';
import { Avatar } from '../../ui/Avatar';
import { useUi } from '../../ui/state';
import { useMachine } from '../machine/context';
import { type Group, groupIdOf, isRenamed } from './attempts';
import { CardFrame } from './Card';
import type { Listing } from './listing';
import styles from './TaskGroup.module.css';

interface Props extends Pick<Listing, 'activeId' | 'tabStopId'> {
  attempts: Group;
}

/** The attempts at one task: the task is named once, above a short card for each agent. It is dragged as a whole. */
export function TaskGroup({ attempts, activeId, tabStopId }: Props) {
  const machine = useMachine();
  const [first] = attempts;
  const renaming = useUi((ui) => attempts.some(({ id }) => ui.renaming === machine.scoped(id)));
  const sortable = useSortable({ id: groupIdOf(first), disabled: renaming });
  const { transform, transition } = sortable;
  const prompt = attempts.find((one) => !isRenamed(one))?.name || first.task?.prompt || first.project;
  return (
    <li
      ref={sortable.setNodeRef}
      className={styles.group}
      style={{ transform: transform ? `translateY(${transform.y}px)` : undefined, transition }}
      data-testid="task-group"
      data-dragging={sortable.isDragging}
      onPointerDown={sortable.listeners?.onPointerDown as PointerEventHandler | undefined}
    >
      <div className={styles.heading} title={`${first.project}: ${prompt}`}>
        <Avatar project={first.project} />
        <span className="truncate">{prompt}</span>
        <span className={styles.count}>×{attempts.length}</span>
      </div>
      <ul className={styles.attempts} aria-label={`Attempts at: ${prompt}`} data-density="compact" data-attempts>
        {attempts.map((workspace) => (
          <CardFrame
            key={workspace.id}
            workspace={workspace}
            label={isRenamed(workspace) ? undefined : workspace.task?.agent}
            active={workspace.id === activeId}
            tabStop={workspace.id === tabStopId}
          />
        ))}
      </ul>
    </li>
  );
}
