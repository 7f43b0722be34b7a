// Copy, paste and select all, for the text field that has the focus, or else the active terminal or chat.

import { reportFailure, useUi } from '../../ui/state';
import { activeChat } from '../navigation/visible-panes';
import { paste } from '../terminal/paste';
import { activeSession } from '../terminal/registry';

export function focusedTextField(): HTMLInputElement | HTMLTextAreaElement | undefined {
  const element = document.activeElement;
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return isField && !element.closest('.xterm') ? element : undefined;
}

const targetTerminal = () => (focusedTextField() || useUi.getState().dialog ? undefined : activeSession()?.terminal);

export const isComposer = (field: Element): boolean => field.hasAttribute('data-composer');

function targetChat() {
  const field = focusedTextField();
  return (field && !isComposer(field)) || useUi.getState().dialog ? undefined : activeChat();
}

export function copySelection(): void {
  const text = targetTerminal()?.getSelection() || targetChat()?.selectedTranscript() || getSelection()?.toString();
  if (!text) return;
  navigator.clipboard.writeText(text).catch(() => {
    reportFailure('Could not copy. Allow this page to use the clipboard.');
  });
}

export async function pasteClipboard(): Promise<void> {
  const terminal = targetTerminal();
  const chat = targetChat();
  try {
    if (chat) return await chat.paste();
    const text = await navigator.clipboard.readText();
    if (terminal) paste(terminal, text);
    // Unlike setting the value, this keeps the field's undo history and tells React.
    else document.execCommand('insertText', false, text);
  } catch {
    reportFailure('Could not read the clipboard. Allow this page to use it, or paste with the keyboard.');
  }
}

export function selectAll(): void {
  const field = focusedTextField();
  field?.select();
  if (!field?.value) targetChat()?.selectAll();
  targetTerminal()?.selectAll();
}
