// How much of each card the sidebar shows, so that all cards stay in view for as long as they can.
import { type RefObject, useLayoutEffect, useState } from 'react';

/** Card.module.css lays out each density. */
type Density = 'full' | 'compact' | 'tight';

/**
 * The pixels that a card with a detail line needs. The density follows the number of cards and not their contents, so
 * that a change of status does not lay out the whole list again.
 */
const FULL_CARD_PX = 96;
const COMPACT_CARD_PX = 66;

function densityFor(pixelsPerCard: number): Density {
  if (pixelsPerCard >= FULL_CARD_PX) return 'full';
  return pixelsPerCard >= COMPACT_CARD_PX ? 'compact' : 'tight';
}

/** The height of `list` must not depend on its contents. */
export function useDensity(list: RefObject<HTMLElement | null>, cards: number): Density {
  const [density, setDensity] = useState<Density>('full');
  useLayoutEffect(() => {
    const element = list.current;
    if (!element) return;
    const measure = () => setDensity(densityFor(element.clientHeight / cards));
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [list, cards]);
  return density;
}
