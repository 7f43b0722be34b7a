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
import { Card } from './Card';
import type { Listing } from './listing';
import styles from './Sidebar.module.css';

/** A drag starts after this many pixels. A shorter move is a click. */
const SENSING = { activationConstraint: { distance: 6 } };
const MODIFIERS: Modifier[] = [({ transform }) => ({ ...transform, x: 0 })];
/** As many cards as a tall window shows. The others are drawn after the first paint, so the terminal need not wait. */
const FIRST_CARDS = 14;

export function Cards({ cards, activeId, tabStopId }: Listing) {
  const machine = useMachine();
  const sensors = useSensors(useSensor(PointerSensor, SENSING));
  // The order after a drop, kept until the core confirms it. Otherwise the card would jump back for a moment.
  const [dropped, setDropped] = useState<string[] | null>(null);
  const ordered = dropped ? cards.toSorted((a, b) => dropped.indexOf(a.id) - dropped.indexOf(b.id)) : cards;
  // A new array of ids would make every card render again.
  const ids = useShallow((list: typeof cards) => list.map(({ id }) => id))(ordered);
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
          {ordered.slice(0, drawn).map((workspace) => (
            <Card
              key={workspace.id}
              workspace={workspace}
              active={workspace.id === activeId}
              tabStop={workspace.id === tabStopId}
            />
          ))}
        </ul>
      </SortableContext>
    </DndContext>
  );
}
