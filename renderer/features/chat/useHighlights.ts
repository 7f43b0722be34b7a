// Paints a search's matches over the rows that are drawn, without touching their elements.
import { type RefObject, useEffect } from 'react';
import type { Found } from './Find';

const MAX_PAINTED_PER_ROW = 2000;

/**
 * The ranges that match in a row. Only `data-text` elements are searched, since they hold the item's own text. A match
 * may span several nodes.
 */
function rangesIn(row: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number }[] = [];
  let text = '';
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (!node.parentElement?.closest('[data-text]')) continue;
    nodes.push({ node, start: text.length });
    text += node.textContent;
  }
  return [...text.matchAll(pattern)].slice(-MAX_PAINTED_PER_ROW).map(({ index, 0: { length } }) => {
    const range = new Range();
    const first = nodes.findLast(({ start }) => start <= index);
    const last = nodes.findLast(({ start }) => start < index + length);
    if (first) range.setStart(first.node, index - first.start);
    if (last) range.setEnd(last.node, index + length - last.start);
    return range;
  });
}

/** Highlights all matches, and returns the range of the current one if its row is drawn. */
function paint(list: Element, { pattern, index, nth }: Found): Range | undefined {
  const rows = [...list.children].map((row) => ({ row, ranges: rangesIn(row, pattern) }));
  const own = rows.find(({ row }) => row.getAttribute('data-index') === String(index))?.ranges;
  const current = own?.[nth] ?? own?.at(-1);
  // Older browsers lack `CSS.highlights`. They show no highlight, but still scroll to each match.
  CSS.highlights?.set('match', new Highlight(...rows.flatMap(({ ranges }) => ranges).filter((one) => one !== current)));
  CSS.highlights?.set('current-match', new Highlight(...(current ? [current] : [])));
  return current;
}

export function useHighlights(list: RefObject<HTMLElement | null>, found: Found | null): () => Range | undefined {
  useEffect(() => {
    const element = list.current;
    if (!element || !found) return;
    const observer = new MutationObserver(() => paint(element, found));
    observer.observe(element, { childList: true, characterData: true, subtree: true });
    paint(element, found);
    return () => {
      observer.disconnect();
      CSS.highlights?.clear();
    };
  }, [list, found]);
  return () => (list.current && found ? paint(list.current, found) : undefined);
}
