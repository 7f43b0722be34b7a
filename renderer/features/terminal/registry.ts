// The terminals on screen. They live outside React, so that a split, which rebuilds the tree, only moves them.
import type { MouseEvent } from 'react';
import { holdsKeyboard, useUi } from '../../ui/state';
import { activePaneId } from '../machine/selectors';
import { useView } from '../machine/view';
import { activeChat } from '../navigation/visible-panes';
import { Session } from './pane-terminal';

const sessions = new Map<string, Session>();

/** Puts a pane's terminal into `container`, and returns what ends it, once it has left and has not come back. */
export function mountTerminal(paneId: string, container: HTMLElement): () => void {
  const session = sessions.get(paneId) ?? new Session(paneId, container);
  sessions.set(paneId, session);
  session.enter(container);
  return () => {
    queueMicrotask(() => {
      if (session.element.isConnected || sessions.get(paneId) !== session) return;
      sessions.delete(paneId);
      session.dispose();
    });
  };
}

export const sessionOf = (paneId: string): Session | undefined => sessions.get(paneId);

export const activeSession = (): Session | undefined => sessions.get(activePaneId(useView.getState()) ?? '');

/** Its terminal, or its composer. */
export function focusActivePane(): void {
  if (!holdsKeyboard(useUi.getState())) (activeSession()?.terminal ?? activeChat())?.focus();
}

/** For a button that would hand the keyboard straight back. The terminal is then not redrawn, nor its program told. */
export function keepTerminalFocused(press: MouseEvent): void {
  if (press.button === 0 && document.activeElement?.closest('.xterm')) press.preventDefault();
}

/** After a click on anything that has no use for the keyboard, typing goes to the pane again. */
export function refocusAfterClicks(): void {
  window.addEventListener('click', ({ detail: clicks }) => {
    const keeps = document.activeElement?.closest('input, textarea, [role="search"], [role="menu"]');
    if (clicks > 0 && !keeps && !getSelection()?.toString()) focusActivePane();
  });
}
