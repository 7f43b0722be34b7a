// Which workspaces' browsers are in use by an agent or a script.

interface LiveBrowser {
  /** The current page's address. Null while the browser starts. */
  url: string | null;
  /** The panes that use it. Null stands for a program outside every pane. */
  pane_ids: (string | null)[];
}

/** A workspace whose browser is not live is left out. */
export type LiveBrowsersByWorkspace = Record<string, LiveBrowser>;
