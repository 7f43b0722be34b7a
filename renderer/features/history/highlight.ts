import { matchesIn } from '../../../protocol/search-terms';

const NAME = 'history-match';

function rangesIn(element: Element, terms: string[]): Range[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const ranges: Range[] = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const [start, end] of matchesIn(node.textContent ?? '', terms)) {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      ranges.push(range);
    }
  }
  return ranges;
}

/** Paints the terms over a rendered message, and scrolls to the first. Returns a function that removes the paint. */
export function revealMatches(scroller: HTMLElement, message: Element, terms: string[]): () => void {
  const paint = () => {
    const ranges = rangesIn(message, terms);
    CSS.highlights?.set(NAME, new Highlight(...ranges));
    return ranges[0];
  };
  const { top } = (paint() ?? message).getBoundingClientRect();
  scroller.scrollTop += top - scroller.getBoundingClientRect().top - scroller.clientHeight / 3;
  // Code gets its colours later, in new nodes.
  const observer = new MutationObserver(paint);
  observer.observe(message, { childList: true, subtree: true });
  return () => {
    observer.disconnect();
    CSS.highlights?.delete(NAME);
  };
}
