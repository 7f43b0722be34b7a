// The workspaces in whose page this window is pointing. It is kept outside the components, so that a pick lasts while
// the user looks at another tab, or docks the peek.
import { flushSync } from 'react-dom';
import { createStore, useStore } from 'zustand';
import type { PickedElement, PointerTarget } from '../../../protocol/browser-pointing';
import { useMachine } from '../machine/context';
import { type Machine, perMachine } from '../machine/machine';
import { focusActivePane } from '../navigation/visible-panes';

interface Pointing {
  pick: PickedElement | null;
}

const storeOf = perMachine(() => createStore<Record<string, Pointing | undefined>>(() => ({})));

export const usePointing = (workspaceId: string): Pointing | undefined =>
  useStore(storeOf(useMachine()), (all) => all[workspaceId]);

export const isPointing = (machine: Machine, workspaceId: string): boolean =>
  !!storeOf(machine).getState()[workspaceId];

export const setPointing = (machine: Machine, workspaceId: string, isOn: boolean): void =>
  storeOf(machine).setState({ [workspaceId]: isOn ? { pick: null } : undefined });

/** Gives the focus to the peek, if the user was pointing in one, so that a second Escape does not interrupt an agent. */
export function stopPointing(machine: Machine, workspaceId: string): void {
  const peek = document.activeElement?.closest<HTMLElement>('[data-peek]');
  flushSync(() => setPointing(machine, workspaceId, false));
  if (peek) peek.focus();
  else focusActivePane();
}

export async function pickElement(machine: Machine, workspace_id: string, at: PointerTarget): Promise<void> {
  const pick = await machine.act('browser_pointing.pick', { workspace_id, at });
  if (pick && isPointing(machine, workspace_id)) storeOf(machine).setState({ [workspace_id]: { pick } });
}
