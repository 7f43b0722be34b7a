// Makes the paths in a chat's transcript into links, without touching its elements.
import { type RefObject, useEffect } from 'react';
import { candidatesAt, referencesIn } from '../editor/candidates';
import { asksToOpen, FileLinks, type LinkCandidate } from '../editor/file-links';
import { useMachine } from '../machine/context';

/** The text of these elements is read as a whole, since emphasis or syntax colours may split a path. */
const BLOCKS = 'p, li, td, th, pre, [data-text]';

/** The range between two offsets in an element's text. */
function rangeIn(block: Element, start: number, end: number): Range {
  const range = new Range();
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(), passed = 0; node && passed < end; node = walker.nextNode()) {
    const { length } = node as Text;
    if (passed <= start) range.setStart(node, Math.min(start - passed, length));
    range.setEnd(node, Math.min(end - passed, length));
    passed += length;
  }
  return range;
}

function candidatesUnder({ clientX: x, clientY: y }: MouseEvent): LinkCandidate[] {
  const target = document.elementFromPoint(x, y);
  const link = target?.closest<HTMLElement>('[data-address]');
  if (link) {
    const boxes = () => [...link.getClientRects()];
    return referencesIn(link.dataset.address ?? '').map((reference) => ({ ...reference, boxes }));
  }
  const block = target?.closest('[data-text]') && !target.closest('a') && target.closest(BLOCKS);
  // Browsers before 2024 have only the second method, and Firefox has only the first.
  const position = document.caretPositionFromPoint?.(x, y);
  const fallback = position ? null : document.caretRangeFromPoint?.(x, y);
  const node = position?.offsetNode ?? fallback?.startContainer;
  if (!block || !node || !block.contains(node)) return [];
  const before = new Range();
  before.setStart(block, 0);
  before.setEnd(node, position?.offset ?? fallback?.startOffset ?? 0);
  // The caret is the nearest gap between characters, also when the pointer is far past the end of a line.
  const caret = before.toString().length;
  const isPointedAt = (at: number) =>
    [...rangeIn(block, at, at + 1).getClientRects()].some(({ left, right }) => left <= x && x <= right);
  const offset = [caret, caret - 1].find((at) => at >= 0 && isPointedAt(at));
  if (offset === undefined) return [];
  return candidatesAt(block.textContent, offset).map(({ start, end, ...reference }) => ({
    ...reference,
    boxes: () => [...rangeIn(block, start, end).getClientRects()],
  }));
}

export function useFileLinks(scroller: RefObject<HTMLElement | null>, paneId: string): void {
  const machine = useMachine();
  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const links = new FileLinks(machine, paneId, element, candidatesUnder);
    const onClick = (click: MouseEvent) => {
      const candidates = asksToOpen(click) ? candidatesUnder(click) : [];
      if (candidates.length === 0) return;
      // The path in the heading of a tool call is also a button, which would fold the call.
      click.stopPropagation();
      void links.open(candidates);
    };
    element.addEventListener('click', onClick);
    return () => {
      element.removeEventListener('click', onClick);
      links.dispose();
    };
  }, [scroller, paneId]);
}
