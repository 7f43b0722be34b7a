// The diff's cursor: the line that the keys act on, and the range that Shift or a drag extends from it.
import { type MouseEvent, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import type { ChangeData, EventMap } from 'react-diff-view';
import { useKeys } from '../../ui/useKeys';
import { asksToOpen } from '../editor/file-links';

const PAGE_LINES = 20;

export interface Span {
  first: number;
  last: number;
}

/** `choose` is called when the user asks to comment on the lines under the cursor, and `open` to edit a line. */
export function useCursor(lines: ChangeData[], choose: (span: Span) => void, open: (index: number) => void) {
  const changeStarts = useMemo(
    () =>
      lines.flatMap(({ type }, at) => (type !== 'normal' && (lines[at - 1]?.type ?? 'normal') === 'normal' ? at : [])),
    [lines],
  );
  const [cursor, setCursor] = useState(() => ({ anchor: changeStarts[0] ?? 0, head: changeStarts[0] ?? 0 }));
  const within = (index: number) => Math.max(0, Math.min(index, lines.length - 1));
  const head = within(cursor.head);
  const span = { first: Math.min(within(cursor.anchor), head), last: Math.max(within(cursor.anchor), head) };
  const chooseSpan = () => lines.length > 0 && choose(span);

  const moveTo = (index: number, extend = false) =>
    setCursor({ anchor: extend ? cursor.anchor : within(index), head: within(index) });
  const moveBy = (step: number) => (event: KeyboardEvent) => moveTo(head + step, event.shiftKey);
  useKeys({
    j: moveBy(1),
    k: moveBy(-1),
    ArrowDown: moveBy(1),
    ArrowUp: moveBy(-1),
    PageDown: moveBy(PAGE_LINES),
    PageUp: moveBy(-PAGE_LINES),
    Home: moveBy(-Infinity),
    End: moveBy(Infinity),
    ']': () => moveTo(changeStarts.find((start) => start > head) ?? head),
    '[': () => moveTo(changeStarts.findLast((start) => start < head) ?? head),
    c: chooseSpan,
    Enter: chooseSpan,
  });

  const dragging = useRef(false);
  const drop = useEffectEvent(() => {
    if (dragging.current) chooseSpan();
    dragging.current = false;
  });
  useEffect(() => {
    window.addEventListener('mouseup', drop);
    return () => window.removeEventListener('mouseup', drop);
  }, []);

  const latestOpen = useRef(open);
  latestOpen.current = open;

  // The handlers stay the same while the cursor moves, so that the viewer redraws only the old and new cursor lines.
  const events = useMemo(() => {
    const pointAt = (line: ChangeData | null, extend: boolean) => {
      const index = lines.indexOf(line as ChangeData);
      setCursor(({ anchor }) => ({ anchor: extend ? anchor : index, head: index }));
    };
    const openIfAsked = (line: ChangeData | null, { nativeEvent }: MouseEvent) => {
      if (asksToOpen(nativeEvent)) latestOpen.current(lines.indexOf(line as ChangeData));
    };
    const extendDrag: EventMap['onMouseEnter'] = ({ change }) => dragging.current && pointAt(change, true);
    const gutterEvents: EventMap = {
      onMouseDown: ({ change }, event: MouseEvent) => {
        if (event.button !== 0) return;
        event.preventDefault();
        dragging.current = !asksToOpen(event.nativeEvent);
        pointAt(change, event.shiftKey);
        openIfAsked(change, event);
      },
      onMouseEnter: extendDrag,
    };
    const codeEvents: EventMap = {
      onClick: ({ change }, event: MouseEvent) => {
        pointAt(change, false);
        openIfAsked(change, event);
      },
      onMouseEnter: extendDrag,
    };
    return { gutterEvents, codeEvents };
  }, [lines]);

  return { head, span, events };
}
