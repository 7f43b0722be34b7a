import { useEffect, useRef } from 'react';

/**
 * Focuses an element that floats over the panes, and again when `reason` changes to anything but false. It waits for
 * the click or the palette that opened the element, because both end by focusing the active pane.
 */
export function useFocusOnMount<Target extends HTMLElement>(reason: unknown) {
  const ref = useRef<Target>(null);
  useEffect(() => {
    if (reason === false) return undefined;
    const timer = setTimeout(() => ref.current?.focus());
    return () => clearTimeout(timer);
  }, [reason]);
  return ref;
}
