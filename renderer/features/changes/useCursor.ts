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

interface Options {
  lines: ChangeData[];
  /** The indexes of the lines that are not folded, in the order in which they are drawn. */
  drawn: number[];
  /** The user asks to comment on the lines under the cursor. */
  choose(span: Span): void;
  /** The user asks to edit a line. */
  open(index: number): void;
}

export function useCursor({ lines, drawn, choose, open }: Options) {
  const changeStarts = useMemo(
    () =>
      lines.flatMap(({ type }, at) => (type !== 'normal' && (lines[at - 1]?.type ?? 'normal') === 'normal' ? at : [])),
    [lines],
  );
  const ascending = useMemo(() => drawn.toSorted((a, b) => a - b), [drawn]);
  const [cursor, setCursor] = useState(() => ({ anchor: changeStarts[0] ?? 0, head: changeStarts[0] ?? 0 }));
  // When the file changes, the cursor's line may be folded or gone.
  const nearest = (index: number) => ascending.find((one) => one >= index) ?? ascending.at(-1) ?? 0;
  const [anchor, head] = [nearest(cursor.anchor), nearest(cursor.head)];
  const span = { first: Math.min(anchor, head), last: Math.max(anchor, head) };
  const chooseSpan = () => lines.length > 0 && choose(span);

  const moveTo = (index = head, extend = false) => setCursor({ anchor: extend ? anchor : index, head: index });
  const moveBy = (step: number) => (event: KeyboardEvent) => {
    // Side by side, the cursor goes through both halves of each row, while a range grows down one side.
    const order = event.shiftKey ? ascending : drawn;
    moveTo(order[Math.max(0, Math.min(order.indexOf(head) + step, order.length - 1))], event.shiftKey);
  };
  useKeys({
    j: moveBy(1),
    k: moveBy(-1),
    ArrowDown: moveBy(1),
    ArrowUp: moveBy(-1),
    PageDown: moveBy(PAGE_LINES),
    PageUp: moveBy(-PAGE_LINES),
    Home: moveBy(-Infinity),
    End: moveBy(Infinity),
    ']': () => moveTo(changeStarts.find((start) => start > head)),
    '[': () => moveTo(changeStarts.findLast((start) => start < head)),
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
  // Side by side, the empty half of a row has no `change`.
  const events = useMemo(() => {
    const pointAt = (line: ChangeData, extend: boolean) => {
      const index = lines.indexOf(line);
      setCursor(({ anchor }) => ({ anchor: extend ? anchor : index, head: index }));
    };
    const openIfAsked = (line: ChangeData, { nativeEvent }: MouseEvent) => {
      if (asksToOpen(nativeEvent)) latestOpen.current(lines.indexOf(line));
    };
    const extendDrag: EventMap['onMouseEnter'] = ({ change }) => dragging.current && change && pointAt(change, true);
    const gutterEvents: EventMap = {
      onMouseDown: ({ change }, event: MouseEvent) => {
        if (event.button !== 0 || !change) return;
        event.preventDefault();
        dragging.current = !asksToOpen(event.nativeEvent);
        pointAt(change, event.shiftKey);
        openIfAsked(change, event);
      },
      onMouseEnter: extendDrag,
    };
    const codeEvents: EventMap = {
      // The style sheet keeps a selection of text to the side on which it began.
      onMouseDown: ({ side = '' }, { currentTarget }: MouseEvent) =>
        currentTarget.closest('[data-selecting]')?.setAttribute('data-selecting', side),
      onClick: ({ change }, event: MouseEvent) => {
        if (!change) return;
        pointAt(change, false);
        openIfAsked(change, event);
      },
      onMouseEnter: extendDrag,
    };
    return { gutterEvents, codeEvents };
  }, [lines]);

  return { head, span, events };
}
