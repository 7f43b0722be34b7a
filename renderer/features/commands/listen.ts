import { COMMANDS, type Command } from '../../../protocol/commands';
import { IS_MAC } from '../../ui/platform';
import { closeDialog, useUi } from '../../ui/state';
import type { Machine } from '../machine/machine';
import { focusedTextField, isComposer } from './editing';
import { runCommand } from './registry';
import { commandsBoundTo, shortcutPressed } from './shortcuts';

/** The shortcut that makes the browser paste by itself, which needs no permission to read the clipboard. */
const NATIVE_PASTE = IS_MAC ? 'Cmd+V' : 'Ctrl+Shift+V';
const MOVES_CARET = /\+(Left|Right|Up|Down|Home|End)$/;
/** The commands that repeat while their key is held. None of them opens or closes anything. */
const REPEATS = /^font\.|\.(next|previous)$|\.(focus|move)_/;

function run(machine: Machine, { id, menu }: Command): void {
  const { dialog } = useUi.getState();
  if (!dialog || menu === 'Edit' || (dialog.type === 'question' && id.startsWith('question.'))) runCommand(machine, id);
  // The key that opened the palette or the list of keys closes it.
  else if (id === `${dialog.type}.open`) closeDialog();
}

/**
 * Whether a shortcut with an arrow, Home or End is left to the focused text field. A chat's composer is treated like a
 * terminal, where shortcuts win, so it gets the key only while there is text to select in that direction.
 */
function movesCaret(shortcut: string, { repeat, altKey }: KeyboardEvent): boolean {
  const field = focusedTextField();
  const [, way] = MOVES_CARET.exec(shortcut) ?? [];
  if (!field || !way) return false;
  if (!isComposer(field)) return true;
  if (altKey || !field.value) return false;
  return repeat || (/Left|Up|Home/.test(way) ? field.selectionStart !== 0 : field.selectionEnd !== field.value.length);
}

function onKeyDown(machine: Machine, event: KeyboardEvent): void {
  const recording = event.target instanceof Element && event.target.hasAttribute('data-records-keys');
  const shortcut = shortcutPressed(event);
  if (!shortcut || recording || !machine.connection.isOpen) return;
  const isInBrowser = event.target instanceof Element && event.target.closest('[data-browser]');
  const command = commandsBoundTo(shortcut, machine.view.settings.keys).find((one) => isInBrowser || !one.isBrowserKey);
  if (!command || movesCaret(shortcut, event)) return;

  event.stopPropagation();
  if (command.id === 'edit.paste' && shortcut === NATIVE_PASTE) return;
  event.preventDefault();
  if (!event.repeat || REPEATS.test(command.id)) run(machine, command);
}

export function listenForCommands(machine: Machine): void {
  // Listens in the capture phase, because a terminal consumes every key that reaches it.
  window.addEventListener('keydown', (event) => onKeyDown(machine, event), true);
  // Terminals need Alt. By default, a tap of Alt would move the focus to the native menu bar.
  window.addEventListener('keyup', (event) => event.key === 'Alt' && event.preventDefault(), true);
  machine.on('command', ({ id }) => {
    const command = COMMANDS.find((candidate) => candidate.id === id);
    if (command && machine.connection.isOpen) run(machine, command);
  });
}
