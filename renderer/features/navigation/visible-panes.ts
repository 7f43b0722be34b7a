// A registry of the panes on screen, of every kind and machine. The window's commands act on panes through it.
import type { MouseEvent } from 'react';
import { blocksPaneFocus, useUi } from '../../ui/state';
import type { Machine } from '../machine/machine';
import { activePaneId } from '../machine/selectors';

export interface Size {
  cols: number;
  rows: number;
}

const CELL = { width: 8, height: 18 };

/** About the size that a terminal would have in the element's place. */
export const sizeInCells = (element: Element | null): Size => ({
  cols: Math.floor((element?.clientWidth ?? 0) / CELL.width),
  rows: Math.floor((element?.clientHeight ?? 0) / CELL.height),
});

export interface VisiblePane {
  machine: Machine;
  paneId: string;
  /** Gives the keyboard to the pane's terminal or composer. */
  focus(): void;
  /** The selected text, in cases where the browser's own selection does not hold it. */
  selectedText(): string | undefined;
  /** For a pane whose selection is not in the window. */
  copy?(): void;
  selectAll(): void;
  pasteClipboard(): Promise<void>;
  /** The size of the pane's terminal, or about the size that a terminal would have in its place. */
  size(): Size;
}

const panes = new Set<VisiblePane>();

/** Returns the function that removes the pane again. */
export function addVisiblePane(pane: VisiblePane): () => void {
  panes.add(pane);
  return () => panes.delete(pane);
}

export const visiblePane = (machine: Machine, paneId: string): VisiblePane | undefined =>
  [...panes].find((pane) => pane.machine === machine && pane.paneId === paneId);

/** The window shows one tab at a time, so at most one visible pane is active. */
export const activePane = (): VisiblePane | undefined =>
  [...panes].find(({ machine, paneId }) => paneId === activePaneId(machine.view));

export function focusActivePane(): void {
  if (!blocksPaneFocus(useUi.getState())) activePane()?.focus();
}

/**
 * Stops a button from taking the focus, which would only go straight back to the terminal. This saves the terminal a
 * redraw, and its program two focus reports.
 */
export function keepTerminalFocused(press: MouseEvent): void {
  if (press.button === 0 && document.activeElement?.closest('.xterm')) press.preventDefault();
}

/** After a click on anything but a field or a menu, returns the focus to the active pane. */
export function refocusAfterClicks(): void {
  window.addEventListener('click', ({ detail: clicks }) => {
    const keeps = document.activeElement?.closest('input, textarea, [role="search"], [role="menu"]');
    if (clicks > 0 && !keeps && !getSelection()?.toString()) focusActivePane();
  });
}
