import { useSortable } from '@dnd-kit/sortable';
import type { PointerEventHandler } from 'react';
import { Avatar } from '../../ui/Avatar';
import { Button } from '../../ui/Button';
import { useUi } from '../../ui/state';
import { showComparison } from '../compare/attempts';
import { useMachine } from '../machine/context';
import { attemptName, isRenamed } from '../machine/names';
import { type Group, groupIdOf } from './attempts';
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
        <Button
          variant="quiet"
          className={styles.compare}
          tabIndex={-1}
          title={`Compare the ${attempts.length} attempts`}
          onClick={() => showComparison(machine, (attempts.find(({ id }) => id === activeId) ?? first).id)}
        >
          Compare
        </Button>
      </div>
      <ul className={styles.attempts} aria-label={`Attempts at: ${prompt}`} data-density="compact" data-attempts>
        {attempts.map((workspace) => (
          <CardFrame
            key={workspace.id}
            workspace={workspace}
            label={attemptName(workspace)}
            active={workspace.id === activeId}
            tabStop={workspace.id === tabStopId}
          />
        ))}
      </ul>
    </li>
  );
}
