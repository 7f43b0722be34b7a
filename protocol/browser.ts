// A workspace's browser session: its state, its records, and the methods that are about the session as a whole.
import { action, namedWorkspace, returning } from './method-parts';

/** In CSS pixels. */
export interface Viewport {
  width: number;
  height: number;
}

/**
 * An `alert`, `confirm` or `prompt`, the question before leaving a page, or a server's request for a login, whose answer
 * is `USER:PASSWORD`. The page waits until it is answered.
 */
export interface PageDialog {
  type: 'alert' | 'confirm' | 'prompt' | 'beforeunload' | 'login';
  message: string;
  default_text: string;
}

export interface PageTab {
  /** Stays the same when the browser's process is stopped and started again. */
  id: string;
  url: string;
  title: string;
  loading: boolean;
  can_go_back: boolean;
  can_go_forward: boolean;
  /** The page's own process has died. A reload brings it back. */
  crashed: boolean;
  dialog: PageDialog | null;
  /** The errors in its console since it last loaded a document. */
  error_count: number;
}

export interface BrowserState {
  /** Whether the session has tabs. It stays open while its process is stopped. */
  open: boolean;
  process: 'stopped' | 'starting' | 'running';
  /** Why the browser did not start or has died, and what to do about it. */
  problem: string | null;
  tabs: PageTab[];
  current_tab_id: string | null;
  /** The current tab's address. */
  url: string | null;
  /** A size that the user or an agent chose. With null, the page fills its pane. */
  viewport: Viewport | null;
}

export interface ConsoleEntry {
  tab_id: string;
  /** Unix milliseconds. */
  at: number;
  level: 'debug' | 'info' | 'warning' | 'error';
  text: string;
  /** Such as `http://localhost:3000/app.js:12`. */
  source: string | null;
}

export interface NetworkEntry {
  tab_id: string;
  at: number;
  method: string;
  url: string;
  /** Such as `document`, `script` or `fetch`. */
  type: string;
  /** Null until there is a response. */
  status: number | null;
  /** Why it failed, such as `net::ERR_CONNECTION_REFUSED`. */
  error: string | null;
  /** Null until it has ended. */
  duration_ms: number | null;
}

export interface BrowserStatus {
  open: boolean;
  url: string | null;
  /** An agent is using it. */
  live: boolean;
  /** It is open, and has no pane. */
  detached: boolean;
}

export const browserMethods = {
  /** Never starts the browser. */
  'browser.status': returning<BrowserStatus>()(namedWorkspace),
  /** Closes the tabs and ends the process. Logins stay. Refused while the user is watching the page. */
  'browser.close': action(namedWorkspace),
  /** The secret address at which Chrome DevTools Protocol clients on this machine attach to the workspace's browser. */
  'browser.endpoint': returning<{ url: string }>()(namedWorkspace),
};
