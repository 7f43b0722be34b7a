import type { Terminal } from '@xterm/xterm';
import { shellQuote } from '../../../protocol/text';
import { reportFailure } from '../../ui/state';
import type { Machine } from '../machine/machine';

// Removed from pasted text. ESC and its 8-bit forms could end a bracketed paste early, and Ctrl+C acts even inside one.
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

export function paste(terminal: Terminal, text: string): void {
  const printable = text.replace(CONTROLS, '');
  if (printable) terminal.paste(printable);
}

const quote = (machine: Machine, path: string): string =>
  machine.view.host.platform === 'win32' ? `"${path}"` : shellQuote(path);

/** Pastes dropped or copied files as their quoted paths, and anything else as its text. */
export function pasteTransfer(machine: Machine, terminal: Terminal, transfer: DataTransfer): void {
  const paths = [...transfer.files].flatMap((file) => machine.localBridge?.pathOf(file) || []);
  const text = transfer.getData('text/plain');
  if (paths.length > 0) paste(terminal, `${paths.map((path) => quote(machine, path)).join(' ')} `);
  else if (text) paste(terminal, text);
  else if (transfer.files.length > 0) reportFailure('Codemux cannot tell where that file is. Paste its path instead.');
}
