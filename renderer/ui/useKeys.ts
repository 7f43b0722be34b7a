import { useEffect, useEffectEvent } from 'react';
import { IS_MAC } from './platform';

export const MOD = IS_MAC ? '⌘' : 'Ctrl';

const FIELDS = 'input:not([type=checkbox]), textarea, select';

function nameOf({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): string {
  const name = key.length === 1 ? key.toLowerCase() : key;
  return `${altKey ? 'Alt+' : ''}${ctrlKey || metaKey ? 'Mod+' : ''}${name}`;
}

/** Handles keys, such as `j` or `Mod+Enter`, anywhere on the page except in a control that uses them itself. */
export function useKeys(keys: Record<string, (event: KeyboardEvent) => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const name = nameOf(event);
    const target = event.target as Element;
    const isOnPage = target === document.body || target.closest('main');
    const isTaken = name !== 'Mod+Enter' && target.closest(name === 'Enter' ? `button, summary, ${FIELDS}` : FIELDS);
    if (!keys[name] || !isOnPage || isTaken || event.defaultPrevented) return;
    event.preventDefault();
    keys[name](event);
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}
