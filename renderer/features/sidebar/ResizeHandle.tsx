// The sidebar's right edge, which resizes it. The panes' splitter is not used: it could not be inside the `nav`
// landmark.
import { type KeyboardEvent, type PointerEvent, useRef } from 'react';
import { SIDEBAR_WIDTH } from '../../../protocol/inbox';
import { useMachine } from '../machine/context';
import type { Machine } from '../machine/machine';
import styles from './Sidebar.module.css';

const KEY_STEPS: Record<string, number> = { ArrowLeft: -16, ArrowRight: 16 };

const bounded = (width: number) => Math.min(SIDEBAR_WIDTH.max, Math.max(SIDEBAR_WIDTH.min, Math.round(width)));
const save = (machine: Machine, width: number) => machine.act('sidebar.update', { width: bounded(width) });

interface Props {
  savedWidth: number;
  width: number;
  /** Called with the width during a drag, and with null when the drag ends. */
  onDrag(width: number | null): void;
}

export function ResizeHandle({ savedWidth, width, onDrag }: Props) {
  const machine = useMachine();
  const grabbedAt = useRef(0);
  const dragging = {
    onPointerDown({ currentTarget, pointerId, button, clientX }: PointerEvent) {
      grabbedAt.current = clientX;
      if (button === 0) currentTarget.setPointerCapture(pointerId);
    },
    onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent) {
      if (currentTarget.hasPointerCapture(pointerId)) onDrag(bounded(savedWidth + clientX - grabbedAt.current));
    },
    async onLostPointerCapture() {
      if (width !== savedWidth) await save(machine, width);
      onDrag(null);
    },
  };

  function onKeyDown({ key }: KeyboardEvent) {
    const step = KEY_STEPS[key];
    if (step) save(machine, width + step);
  }

  return (
    <hr
      className={styles.edge}
      tabIndex={0}
      aria-label="Resize sidebar"
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={SIDEBAR_WIDTH.min}
      aria-valuemax={SIDEBAR_WIDTH.max}
      onDoubleClick={() => save(machine, SIDEBAR_WIDTH.initial)}
      onKeyDown={onKeyDown}
      {...dragging}
    />
  );
}
