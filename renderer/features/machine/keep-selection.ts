// The core forgets a window's selection when its connection closes. The window keeps a copy in session storage, which
// belongs to one browser tab and survives a reload, and gives it back each time that it connects.
import { selectionOf } from '../../../protocol/selection';
import type { LayoutView } from '../../../protocol/view';
import type { Machine } from './machine';

const SELECTION_ITEM = 'codemux.selection.v1';
const FOCUSED_AT_ITEM = 'codemux.focused_at.v1';

export function keepSelection(machine: Machine): void {
  const item = machine.scoped(SELECTION_ITEM);
  const save = (layout: LayoutView) => sessionStorage.setItem(item, JSON.stringify(selectionOf(layout)));
  const noteFocus = () => document.hasFocus() && sessionStorage.setItem(FOCUSED_AT_ITEM, String(Date.now()));

  machine.on('attaching', () => {
    const [selection, focusedAt] = [sessionStorage.getItem(item), sessionStorage.getItem(FOCUSED_AT_ITEM)];
    if (!selection) return;
    const ms_since_focus = focusedAt ? Math.max(0, Date.now() - Number(focusedAt)) : undefined;
    machine.client.tell('window.restore', { selection: JSON.parse(selection), ms_since_focus });
  });
  machine.on('attached', ({ layout }) => {
    save(layout);
    noteFocus();
  });
  machine.on('layout', save);
  window.addEventListener('focus', noteFocus);
}
