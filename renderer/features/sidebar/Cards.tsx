import {
  closestCenter,
  DndContext,
  type DragEndEvent,
  type Modifier,
  PointerSensor,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import { arrayMove, SortableContext, verticalListSortingStrategy } from '@dnd-kit/sortable';
import { useDeferredValue, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useMachine } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import { moveTo } from './actions';
import { type Group, groupIdOf, groupsOf } from './attempts';
import { Card } from './Card';
import type { Listing } from './listing';
import styles from './Sidebar.module.css';
import { TaskGroup } from './TaskGroup';

/** A drag starts after this many pixels. A shorter move is a click. */
const SENSING = { activationConstraint: { distance: 6 } };
const MODIFIERS: Modifier[] = [({ transform }) => ({ ...transform, x: 0 })];
/** As many cards as a tall window shows. The others are drawn after the first paint, so the terminal need not wait. */
const FIRST_CARDS = 14;

const idOf = ([first]: Group): string => groupIdOf(first);

export function Cards({ cards, activeId, tabStopId }: Listing) {
  const machine = useMachine();
  const sensors = useSensors(useSensor(PointerSensor, SENSING));
  // The order after a drop, kept until the core confirms it. Otherwise the card would jump back for a moment.
  const [dropped, setDropped] = useState<string[] | null>(null);
  const groups = groupsOf(cards);
  if (dropped) groups.sort((a, b) => dropped.indexOf(idOf(a)) - dropped.indexOf(idOf(b)));
  // A new array of ids would make every card render again.
  const ids = useShallow((list: Group[]) => list.map(idOf))(groups);
  const drawn = useDeferredValue(Infinity, FIRST_CARDS);

  async function onDragEnd({ active, over }: DragEndEvent) {
    focusActivePane();
    if (!over || over.id === active.id) return;
    setDropped(arrayMove(ids, ids.indexOf(String(active.id)), ids.indexOf(String(over.id))));
    await moveTo(machine, String(active.id), String(over.id));
    setDropped(null);
  }

  return (
    <DndContext sensors={sensors} modifiers={MODIFIERS} collisionDetection={closestCenter} onDragEnd={onDragEnd}>
      <SortableContext items={ids} strategy={verticalListSortingStrategy}>
        <ul className={styles.cards} aria-label="Workspaces">
          {groups.slice(0, drawn).map((group) => {
            if (group.length > 1) return <TaskGroup key={idOf(group)} attempts={group} {...{ activeId, tabStopId }} />;
            const [workspace] = group;
            const { id } = workspace;
            return <Card key={id} workspace={workspace} active={id === activeId} tabStop={id === tabStopId} />;
          })}
        </ul>
      </SortableContext>
    </DndContext>
  );
}
