// Copy, paste and select all, for the text field that has the focus, or else the active pane.

import { reportFailure, useUi } from '../../ui/state';
import { activePane } from '../navigation/visible-panes';
import type { Commands } from './registry';

export function focusedTextField(): HTMLInputElement | HTMLTextAreaElement | undefined {
  const element = document.activeElement;
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return isField && !element.closest('.xterm, [data-page-keys]') ? element : undefined;
}

export const isComposer = (field: Element): boolean => field.hasAttribute('data-composer');

/** The active pane, unless a dialog or some other text field has the keyboard. */
function targetPane() {
  const field = focusedTextField();
  return (field && !isComposer(field)) || useUi.getState().dialog ? undefined : activePane();
}

export function copySelection(): void {
  const text = targetPane()?.selectedText() || getSelection()?.toString();
  if (text) copyText(text);
  else targetPane()?.copy?.();
}

export function copyText(text: string): void {
  navigator.clipboard.writeText(text).catch(() => {
    reportFailure('Could not copy. Allow this page to use the clipboard.');
  });
}

async function pasteClipboard(): Promise<void> {
  const pane = targetPane();
  try {
    if (pane) await pane.pasteClipboard();
    // Unlike setting the value, this keeps the field's undo history and tells React.
    else document.execCommand('insertText', false, await navigator.clipboard.readText());
  } catch {
    reportFailure('Could not read the clipboard. Allow this page to use it, or paste with the keyboard.');
  }
}

function selectAll(): void {
  const field = focusedTextField();
  field?.select();
  if (!field?.value) targetPane()?.selectAll();
}

export const editingCommands = {
  'edit.copy': copySelection,
  'edit.paste': pasteClipboard,
  'edit.select_all': selectAll,
} satisfies Commands;
