// The window's copy of a core's state. Only the core's events change it.
import { createStore, type StoreApi } from 'zustand';
import { paneIdsOf } from '../../../protocol/layout';
import { foreignKeys } from '../../../protocol/link';
import type { Settings } from '../../../protocol/settings';
import type { LayoutView, PaneView, View } from '../../../protocol/view';
import type { Connection } from './connection';

export interface ViewState extends Omit<View, 'panes'> {
  panes: Record<string, PaneView>;
}

const EMPTY: Partial<ViewState> = {
  layout: { workspaces: [], active_workspace_id: null, sidebar: { width: 0, collapsed: false } },
  panes: {},
  questions: [],
  ports: {},
  checks: {},
  conflicts: {},
  pull_requests: {},
  live_browsers: {},
};

export interface ViewStore extends StoreApi<ViewState> {
  /** Calls back when one of these panes has changed. With `subscribe`, every card would check every pane's change. */
  watchPanes(ids: string[], onChange: () => void): () => void;
}

const paneIdsIn = (layout: LayoutView): string[] =>
  layout.workspaces.flatMap(({ tabs }) => tabs.flatMap(({ root }) => paneIdsOf(root)));

function withLayout(view: ViewState, layout: LayoutView): Partial<ViewState> {
  const open = new Set(paneIdsIn(layout));
  const panes = { ...view.panes };
  for (const id of paneIdsIn(view.layout)) if (!open.has(id)) delete panes[id];
  // A workspace that has not changed stays the same object, so that its card is not drawn again.
  const known = new Map(view.layout.workspaces.map((workspace) => [JSON.stringify(workspace), workspace]));
  const workspaces = layout.workspaces.map((workspace) => known.get(JSON.stringify(workspace)) ?? workspace);
  return { layout: { ...layout, workspaces }, panes };
}

/** The store is complete once the connection is open; nothing is drawn before that. */
export function createViewStore(connection: Connection): ViewStore {
  const store = createStore(() => EMPTY as ViewState);
  const set = store.setState;
  const watchers = new Map<string, Set<() => void>>();

  function watchPanes(ids: string[], onChange: () => void): () => void {
    for (const id of ids) watchers.set(id, (watchers.get(id) ?? new Set()).add(onChange));
    return () => {
      for (const id of ids) {
        watchers.get(id)?.delete(onChange);
        if (watchers.get(id)?.size === 0) watchers.delete(id);
      }
    };
  }

  function tellWatchers(ids: string[]): void {
    for (const id of ids) for (const onChange of watchers.get(id) ?? []) onChange();
  }

  const trusted = (settings: Settings): Settings =>
    connection.link.getState() ? { ...settings, keys: foreignKeys(settings.keys) } : settings;

  connection.on('attached', (view) => {
    set({
      ...view,
      settings: trusted(view.settings),
      panes: Object.fromEntries(view.panes.map((pane) => [pane.id, pane])),
    });
    tellWatchers([...watchers.keys()]);
  });
  connection.on('layout', (layout) => set((view) => withLayout(view, layout)));
  connection.on('pane', (pane) => {
    set(({ panes }) => ({ panes: { ...panes, [pane.id]: pane } }));
    tellWatchers([pane.id]);
  });
  connection.on('elsewhere', (elsewhere) => set({ elsewhere }));
  connection.on('tally', (tally) => set({ tally }));
  connection.on('question', (question) => set(({ questions }) => ({ questions: [...questions, question] })));
  connection.on('question.closed', ({ question_id }) =>
    set(({ questions }) => ({ questions: questions.filter(({ id }) => id !== question_id) })),
  );
  connection.on('inbox', ({ open_notices }) => set({ open_notices }));
  connection.on('closed', ({ count }) => set({ closed_count: count }));
  connection.on('ports', (ports) => set({ ports }));
  connection.on('checks', (checks) => set({ checks }));
  connection.on('conflicts', (conflicts) => set({ conflicts }));
  connection.on('pull_requests', (pull_requests) => set({ pull_requests }));
  connection.on('live_browsers', (live_browsers) => set({ live_browsers }));
  connection.on('notices', (notices) => set({ notices }));
  connection.on('settings', (settings) => set({ settings: trusted(settings) }));
  return { ...store, watchPanes };
}
