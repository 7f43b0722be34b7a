// Measures whether the open request above the composer is fully visible, with all of its answers.
import { type RefObject, useLayoutEffect, useState } from 'react';

const overflows = ({ scrollHeight, clientHeight }: Element): boolean => scrollHeight > clientHeight + 1;

/** True when neither the card nor its text needs scrolling, and the chat's edges cut nothing off it. */
export function isWhole(card: HTMLElement): boolean {
  const { top, bottom } = card.getBoundingClientRect();
  const chat = card.closest('[data-chat]')?.getBoundingClientRect();
  return !!chat && top >= chat.top - 1 && bottom <= chat.bottom + 1 && ![card, ...card.children].some(overflows);
}

/**
 * Whether the request's card fits. A card that does not fit swaps its answers for a smaller Review button, which may
 * make it fit. To avoid flipping back and forth, the full answers are tried again only when the chat changes size.
 */
export function useFits(ref: RefObject<HTMLElement | null>): boolean {
  const [fits, setFits] = useState(true);
  useLayoutEffect(() => {
    const card = ref.current;
    const chat = card?.closest('[data-chat]');
    if (!card || !chat) return;
    const sizeOfChat = () => `${chat.clientWidth} ${chat.clientHeight}`;
    const sizeBefore = sizeOfChat();
    const measure = () => setFits(fits ? isWhole(card) : sizeOfChat() !== sizeBefore);
    const observer = new ResizeObserver(measure);
    for (const element of [chat, card, ...card.querySelectorAll(':scope > *, :scope > * > *')])
      observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [ref, fits]);
  return fits;
}
