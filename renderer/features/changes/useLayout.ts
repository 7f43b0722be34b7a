// Whether the diff is drawn side by side: the user has chosen that, and there is room for it.
import { type RefObject, useLayoutEffect, useState } from 'react';
import { showHint } from '../../ui/state';
import { useMachine, useView } from '../machine/context';

/** About 40 characters on each side. */
const MIN_SPLIT_WIDTH = 700;

export function useLayout(diff: RefObject<HTMLElement | null>) {
  const machine = useMachine();
  const isChosen = useView(({ settings }) => settings.diff_layout === 'split');
  const [hasRoom, setHasRoom] = useState(true);
  useLayoutEffect(() => {
    const measure = () => setHasRoom((diff.current?.offsetWidth ?? 0) >= MIN_SPLIT_WIDTH);
    const observer = new ResizeObserver(measure);
    if (diff.current) observer.observe(diff.current);
    measure();
    return () => observer.disconnect();
  }, [diff]);

  function toggle(): void {
    if (hasRoom) machine.act('settings.update', { diff_layout: isChosen ? 'unified' : 'split' });
    else showHint('There is no room to show the diff side by side. Widen the window, or collapse the sidebar.');
  }
  return { isSplit: isChosen && hasRoom, toggle };
}
