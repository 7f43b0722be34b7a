// The state of each browser that this window shows. The core sends it only while a `PageView` is on screen.
import { createStore, useStore } from 'zustand';
import type { BrowserState, PageTab } from '../../../protocol/browser';
import { useMachine } from '../machine/context';
import { type Machine, perMachine } from '../machine/machine';

const storeOf = perMachine((machine) => {
  const store = createStore<Record<string, BrowserState>>(() => ({}));
  machine.on('browser_view.state', ({ workspace_id, state }) => store.setState({ [workspace_id]: state }));
  return store;
});

/** Undefined until the core has sent it. */
export const useBrowser = (workspaceId: string): BrowserState | undefined =>
  useStore(storeOf(useMachine()), (all) => all[workspaceId]);

/** It is kept outside the pane, so that a console stays open while the user looks at another tab. */
const openConsolesOf = perMachine(() => createStore<Record<string, boolean>>(() => ({})));

export const useIsConsoleOpen = (workspaceId: string): boolean =>
  useStore(openConsolesOf(useMachine()), (open) => !!open[workspaceId]);

export const toggleConsole = (machine: Machine, workspaceId: string): void =>
  openConsolesOf(machine).setState((open) => ({ [workspaceId]: !open[workspaceId] }));

export const currentTab = (state: BrowserState | undefined): PageTab | undefined =>
  state?.tabs.find(({ id }) => id === state.current_tab_id);

export const isBlank = (tab: PageTab | undefined): boolean => !tab || tab.url === 'about:blank';

/** Empty for an address that has none, such as a blank page's. */
export const hostOf = (url: string): string => (/^https?:/.test(url) ? new URL(url).host : '');
