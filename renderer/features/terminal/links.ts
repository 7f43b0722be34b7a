// The links in a terminal. They open on a click with the modifier key, and a plain click only selects or focuses.
// xterm finds web links. Paths are found here, because xterm would drop a click that comes before the disk has answered.
import { WebLinksAddon } from '@xterm/addon-web-links';
import type { Terminal } from '@xterm/xterm';
import { candidatesAt, referencesIn } from '../editor/candidates';
import { asksToOpen, FileLinks, type LinkCandidate, OPEN_HINT } from '../editor/file-links';
import type { Machine } from '../machine/machine';
import { textAround } from './row-text';

const isWeb = (address: string) => /^https?:\/\//i.test(address);

function candidatesInText(terminal: Terminal, { clientX, clientY }: MouseEvent): LinkCandidate[] {
  const screen = terminal.element?.querySelector('.xterm-screen')?.getBoundingClientRect();
  if (!screen) return [];
  const { cols, rows, buffer } = terminal;
  const { viewportY } = buffer.active;
  const [cellWidth, cellHeight] = [screen.width / cols, screen.height / rows];
  const x = Math.floor((clientX - screen.left) / cellWidth);
  const y = Math.floor((clientY - screen.top) / cellHeight) + viewportY;
  const { text, cells, joints } = textAround(buffer.active, y, cols);
  const offset = cells.findIndex((cell) => cell.y === y && cell.x <= x && x < cell.x + cell.width);
  if (offset === -1) return [];
  return candidatesAt(text, offset, joints).map(({ start, end, ...reference }) => ({
    ...reference,
    boxes: () =>
      cells
        .slice(start, end)
        .filter((cell) => cell.y >= viewportY && cell.y < viewportY + rows)
        .map((cell) => ({
          left: screen.left + cell.x * cellWidth,
          bottom: screen.top + (cell.y - viewportY + 1) * cellHeight,
          width: cell.width * cellWidth,
        })),
  }));
}

/**
 * A program that reads the mouse must not also act on a click that opens a file. So the click is held back until the
 * disk has answered, and is then passed on if there is no such file.
 */
async function openOrPassOn(links: FileLinks, press: MouseEvent, candidates: LinkCandidate[]): Promise<void> {
  press.stopPropagation();
  press.preventDefault();
  const holding = new AbortController();
  const held = [press];
  const hold = (release: MouseEvent) => {
    release.stopPropagation();
    held.push(release);
  };
  document.addEventListener('mouseup', hold, { capture: true, once: true, signal: holding.signal });
  if (await links.open(candidates)) return;
  holding.abort();
  for (const event of held) press.target?.dispatchEvent(new MouseEvent(event.type, event));
}

export function enableLinks(machine: Machine, terminal: Terminal, element: HTMLElement, paneId: string): FileLinks {
  /** The address of the link that xterm has found under the pointer. */
  let address: string | null = null;
  const activate = (event: MouseEvent, url: string) => {
    if (asksToOpen(event) && isWeb(url)) window.open(url, '_blank', 'noopener,noreferrer');
  };
  const hover = (_event: MouseEvent, url: string) => {
    address = url;
    // The text of an OSC 8 link can be anything, so the tooltip tells where it really leads.
    if (isWeb(url)) terminal.element?.setAttribute('title', `${url}\n${OPEN_HINT}`);
  };
  const leave = () => {
    address = null;
    terminal.element?.removeAttribute('title');
  };
  terminal.options.linkHandler = { activate, hover, leave, allowNonHttpProtocols: true };
  terminal.loadAddon(new WebLinksAddon(activate, { hover, leave }));

  const links = new FileLinks(machine, paneId, element, (pointer) => {
    if (address && isWeb(address)) return [];
    if (!address || !/^file:/i.test(address)) return candidatesInText(terminal, pointer);
    // xterm underlines an OSC 8 link itself.
    return referencesIn(address).map((reference) => ({ ...reference, boxes: () => [] }));
  });
  terminal.onRender(() => links.refresh());
  const onPress = (press: MouseEvent) => {
    // A click that has been passed on is not trusted, and must not be held again.
    const candidates = press.isTrusted && asksToOpen(press) ? links.candidatesAt(press) : [];
    if (candidates.length > 0) void openOrPassOn(links, press, candidates);
  };
  element.addEventListener('mousedown', onPress, true);
  return links;
}
