// How far the user has read a question that may need scrolling.
import { useLayoutEffect, useRef, useState } from 'react';

/** The end counts as reached within this distance, which is only padding. */
const SLACK_PX = 6;
/** The fraction of the visible height that one page scrolls by. It is less than 1, so that a few lines stay in view. */
const PAGE = 0.9;

export function useScrollProgress() {
  const scroller = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [isMoreBelow, setMoreBelow] = useState(false);
  const [hasSeenEnd, setSeenEnd] = useState(false);

  useLayoutEffect(() => {
    const [box, inner] = [scroller.current, content.current];
    if (!box || !inner) return;
    // The text takes the focus, so that a stray key cannot press an answer.
    box.focus();
    /** The text's height when its end was last in view. It grows when a plan is formatted, or the window narrows. */
    let heightSeen = -Infinity;
    function measure() {
      if (!box || !inner) return;
      const isAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight <= SLACK_PX;
      if (isAtEnd) heightSeen = inner.offsetHeight;
      setMoreBelow(!isAtEnd);
      setSeenEnd(inner.offsetHeight <= heightSeen);
    }
    const observer = new ResizeObserver(measure);
    for (const element of [box, inner]) observer.observe(element);
    box.addEventListener('scroll', measure);
    measure();
    return () => {
      observer.disconnect();
      box.removeEventListener('scroll', measure);
    };
  }, []);

  function readOn(): void {
    const box = scroller.current;
    box?.scrollBy(0, box.clientHeight * PAGE);
    // Allow is about to replace the Read on button, and must not inherit its focus.
    box?.focus();
  }
  return { scroller, content, isMoreBelow, hasSeenEnd, readOn };
}
