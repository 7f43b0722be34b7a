import { COMMANDS, type Command } from '../../../protocol/commands';
import { IS_MAC } from '../../ui/platform';
import { closeDialog, useUi } from '../../ui/state';
import { onEvent, useConnection } from '../machine/connection';
import { useView } from '../machine/view';
import { focusedTextField, isComposer } from './editing';
import { HANDLERS } from './handlers';
import { commandsBoundTo, shortcutPressed } from './shortcuts';

/** Pressing this makes the browser paste by itself, which needs no permission to read the clipboard. */
const NATIVE_PASTE = IS_MAC ? 'Cmd+V' : 'Ctrl+Shift+V';
const MOVES_CARET = /\+(Left|Right|Up|Down|Home|End)$/;
/** Holding a key down may walk or grow, but never opens or closes one thing after another. */
const REPEATS = /^font\.|\.(next|previous)$|\.(focus|move)_/;

const isOnline = (): boolean => useConnection.getState() === 'open';

function run({ id, menu }: Command): void {
  const { dialog } = useUi.getState();
  if (!dialog || menu === 'Edit' || (dialog.type === 'question' && id.startsWith('question.'))) HANDLERS[id]();
  // The key that opened the palette or the list of keys closes it.
  else if (id === `${dialog.type}.open`) closeDialog();
}

/** A composer stands where a terminal would, so it keeps such a key only while there is text that way to select. */
function movesCaret(shortcut: string, { repeat, altKey }: KeyboardEvent): boolean {
  const field = focusedTextField();
  const [, way] = MOVES_CARET.exec(shortcut) ?? [];
  if (!field || !way) return false;
  if (!isComposer(field)) return true;
  if (altKey || !field.value) return false;
  return repeat || (/Left|Up|Home/.test(way) ? field.selectionStart !== 0 : field.selectionEnd !== field.value.length);
}

function onKeyDown(event: KeyboardEvent): void {
  const recording = event.target instanceof Element && event.target.hasAttribute('data-records-keys');
  const shortcut = shortcutPressed(event);
  if (!shortcut || recording || !isOnline()) return;
  const [command] = commandsBoundTo(shortcut, useView.getState().settings.keys);
  if (!command || movesCaret(shortcut, event)) return;

  event.stopPropagation();
  if (command.id === 'edit.paste' && shortcut === NATIVE_PASTE) return;
  event.preventDefault();
  if (!event.repeat || REPEATS.test(command.id)) run(command);
}

export function listenForCommands(): void {
  // In the capture phase, ahead of the terminal, which takes every key that reaches it.
  window.addEventListener('keydown', onKeyDown, true);
  // Alt belongs to the terminals. Left unhandled, a tap of it hands the keyboard to the native menu bar.
  window.addEventListener('keyup', (event) => event.key === 'Alt' && event.preventDefault(), true);
  onEvent('command', ({ id }) => {
    const command = COMMANDS.find((candidate) => candidate.id === id);
    if (command && isOnline()) run(command);
  });
}
