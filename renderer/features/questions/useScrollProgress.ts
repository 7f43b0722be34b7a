// How far the user has read a question that may need scrolling.
import { useLayoutEffect, useRef, useState } from 'react';

/** Padding at the end is no text. */
const SLACK_PX = 6;
/** A page keeps a few lines of the one before it. */
const PAGE = 0.9;

export function useReading() {
  const scroller = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [isMoreBelow, setMoreBelow] = useState(false);
  const [hasSeenEnd, setSeenEnd] = useState(false);

  useLayoutEffect(() => {
    const [box, inner] = [scroller.current, content.current];
    if (!box || !inner) return;
    // It takes the keyboard, so that no key lands on an answer.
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
    // This button is about to give way to Allow.
    box?.focus();
  }
  return { scroller, content, isMoreBelow, hasSeenEnd, readOn };
}
