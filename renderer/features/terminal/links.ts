import { WebLinksAddon } from '@xterm/addon-web-links';
import type { Terminal } from '@xterm/xterm';
import { IS_MAC } from '../../ui/platform';

/** Opens a link that is clicked with the modifier key. A plain click only selects or focuses, as in other terminals. */
function activate(event: MouseEvent, url: string): void {
  const asked = IS_MAC ? event.metaKey : event.ctrlKey;
  if (asked && /^https?:\/\//i.test(url)) window.open(url, '_blank', 'noopener,noreferrer');
}

export function enableLinks(terminal: Terminal, element: HTMLElement): void {
  // The text of an OSC 8 link can be anything, so the tooltip tells where it really leads.
  const hover = (_event: MouseEvent, url: string) => {
    element.title = `${url}\n${IS_MAC ? '⌘' : 'Ctrl'}+click to open`;
  };
  const leave = () => element.removeAttribute('title');
  terminal.options.linkHandler = { activate, hover, leave };
  terminal.loadAddon(new WebLinksAddon(activate, { hover, leave }));
}
