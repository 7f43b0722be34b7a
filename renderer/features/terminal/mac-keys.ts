// The editing keys that macOS terminals have, and xterm leaves to its host.
import type { Terminal } from '@xterm/xterm';
import { shortcutPressed } from '../commands/shortcuts';

const type = (data: string) => (terminal: Terminal) => terminal.input(data);

/** Most of these type the Emacs key for the same edit, which shells and agents know. */
const ACTIONS = new Map([
  ['Alt+Left', type('\x1bb')],
  ['Alt+Right', type('\x1bf')],
  ['Alt+Delete', type('\x1bd')],
  ['Cmd+Left', type('\x01')],
  ['Cmd+Right', type('\x05')],
  ['Cmd+Backspace', type('\x15')],
  ['Cmd+Delete', type('\x0b')],
  ['Cmd+Up', (terminal) => terminal.scrollToTop()],
  ['Cmd+Down', (terminal) => terminal.scrollToBottom()],
]);

/** Returns whether xterm should still handle the event. */
export function handleMacKey(terminal: Terminal, event: KeyboardEvent): boolean {
  const action = event.isComposing ? undefined : ACTIONS.get(shortcutPressed(event) ?? '');
  if (!action) return true;
  // A browser would otherwise treat Cmd+Left as Back.
  event.preventDefault();
  if (event.type === 'keydown') action(terminal);
  return false;
}
