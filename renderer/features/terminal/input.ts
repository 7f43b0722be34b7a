// Everything that goes from the user to a pane's program.
import type { Terminal } from '@xterm/xterm';
import { IS_MAC, IS_WINDOWS } from '../../ui/platform';
import { copySelection } from '../commands/editing';
import type { Machine } from '../machine/machine';
import { handleComposition } from './composition';
import { handleMacKey } from './mac-keys';
import { pasteTransfer } from './paste';
import { isColorReport } from './queries';

/** Input is sent in chunks of this size: far below a request's 1 MiB limit, even if JSON escapes every character. */
const CHUNK_CHARS = 64 * 1024;

/** Splits text into chunks, never between the halves of a surrogate pair. */
function* chunksOf(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const limit = start + CHUNK_CHARS;
    const end = (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit - 1 : limit;
    yield text.slice(start, end);
    start = end;
  }
}

/** On Windows Ctrl+C copies while there is a selection, and Ctrl+V pastes. Returns whether the program gets the key. */
function windowsClipboardKeys(terminal: Terminal, event: KeyboardEvent): boolean {
  if (event.type !== 'keydown' || !event.ctrlKey || event.altKey || event.shiftKey) return true;
  if (event.key !== 'c' || !terminal.hasSelection()) return event.key !== 'v';
  copySelection();
  terminal.clearSelection();
  return false;
}

const LAST_LATIN = 0x24f;
/** The kitty protocol numbers its function keys from here. */
const FIRST_FUNCTION_KEY = 57_344;

/** Corrects what xterm would send for a key. */
function encode(data: string, { key, keyCode, shiftKey, ctrlKey, altKey }: KeyboardEvent): string {
  // Without the kitty protocol Shift+Enter is a plain CR. Agents read ESC CR as a new line, and so do zsh and fish.
  if (key === 'Enter' && data === '\r' && shiftKey) return '\x1b\r';
  // With the kitty protocol, Ctrl+C on a Russian or Greek layout names that layout's letter, which programs do not
  // know.
  const latin = String.fromCharCode(keyCode);
  if (!(ctrlKey || altKey) || !/[A-Z]/.test(latin)) return data;
  return data.replace(/^\x1b\[(\d+)(?=[;:].*u$)/, (start, code) =>
    code > LAST_LATIN && code < FIRST_FUNCTION_KEY ? `\x1b[${latin.toLowerCase().charCodeAt(0)}` : start,
  );
}

export function forwardInput(machine: Machine, terminal: Terminal, element: HTMLElement, pane_id: string): void {
  const hasEnded = () => {
    const pane = machine.view.panes[pane_id];
    return pane?.kind === 'terminal' && pane.ended !== null;
  };
  let pressed: KeyboardEvent | null = null;

  // `onKey` fires just before `onData` does for the same key.
  terminal.onKey(({ domEvent }) => {
    pressed = domEvent;
    if (domEvent.key === 'Enter' && hasEnded() && !domEvent.repeat) machine.act('pane.restart', { target: pane_id });
  });
  terminal.onData((typed) => {
    const text = pressed ? encode(typed, pressed) : typed;
    pressed = null;
    if (hasEnded() || isColorReport(text)) return;
    for (const data of chunksOf(text)) machine.client.tell('terminal.input', { pane_id, data });
  });
  terminal.onBinary((data) => machine.client.tell('terminal.input', { pane_id, data, binary: true }));

  handleComposition(terminal, element);
  if (IS_MAC) terminal.attachCustomKeyEventHandler((event) => handleMacKey(terminal, event));
  if (IS_WINDOWS) terminal.attachCustomKeyEventHandler((event) => windowsClipboardKeys(terminal, event));

  function take(event: Event, transfer: DataTransfer | null): void {
    event.preventDefault();
    event.stopPropagation();
    terminal.focus();
    if (transfer) pasteTransfer(machine, terminal, transfer);
  }
  element.addEventListener('paste', (event) => take(event, event.clipboardData), true);
  element.addEventListener('drop', (event) => take(event, event.dataTransfer));

  // A program that reads the mouse gets the right button too; with Shift the menu opens all the same.
  element.addEventListener('contextmenu', (event) => {
    if (terminal.modes.mouseTrackingMode === 'none' || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
  });
}
