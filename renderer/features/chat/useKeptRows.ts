import { type RefObject, useEffect, useState } from 'react';

/** A selection of more rows than this is cleared, since copying it would miss the rows that are not drawn. */
const MAX_SELECTED_ROWS = 1000;

/** The rows that stay drawn wherever the list is scrolled to: those with the selection or the keyboard focus. */
export function useKeptRows(list: RefObject<HTMLElement | null>): number[] {
  const [[first, last], setSpan] = useState<[number, number]>([0, -1]);

  useEffect(() => {
    function rowOf(node: Node | null | undefined): number[] {
      const row = (node instanceof Element ? node : node?.parentElement)?.closest('[data-index]');
      return row && list.current?.contains(row) ? [Number(row.getAttribute('data-index'))] : [];
    }
    function note() {
      const selection = getSelection();
      const selected = [...rowOf(selection?.anchorNode), ...rowOf(selection?.focusNode)];
      const rows = selected.length > 0 ? selected : rowOf(document.activeElement);
      const span: [number, number] = rows.length > 0 ? [Math.min(...rows), Math.max(...rows)] : [0, -1];
      if (span[1] - span[0] > MAX_SELECTED_ROWS) selection?.collapseToEnd();
      else setSpan((before) => (before[0] === span[0] && before[1] === span[1] ? before : span));
    }
    const listening = new AbortController();
    for (const type of ['selectionchange', 'focusin']) document.addEventListener(type, note, listening);
    return () => listening.abort();
  }, [list]);

  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}
