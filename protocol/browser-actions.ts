// What an agent or a script does with a workspace's browser: reading its page, and acting on it.
import * as z from 'zod';
import type { ConsoleEntry, NetworkEntry, PageDialog, Viewport } from './browser';
import { MAX_VIEWPORT_PX } from './limits';
import { namedWorkspace, returning, text } from './method-parts';

/** The tab in front, after an action. */
export interface PageSummary {
  url: string;
  title: string;
  loading: boolean;
  /** The page waits until `browser.dialog` or the user answers it. */
  dialog: PageDialog | null;
  /** The errors in its console. */
  error_count: number;
}

export interface ListedTab {
  /** Counted from 1. */
  number: number;
  url: string;
  title: string;
  current: boolean;
}

const DAY_MS = 86_400_000;
const timed = { ...namedWorkspace, timeout_ms: z.number().min(0).max(DAY_MS).optional() };
/** A handle from the latest snapshot, such as `e3`, or else a CSS selector. */
const ref = z.string().trim().min(1).max(10_000);
const side = z.int().min(1).max(MAX_VIEWPORT_PX);

export const browserActionMethods = {
  /** Goes to an `http` or `https` address in the tab in front, and waits for it to load. It opens no pane. */
  'browser.open': returning<PageSummary>()({ ...timed, url: text }),
  /** The accessibility tree, as YAML. Each element's `[ref=e3]` is its handle, which no other element ever gets. */
  'browser.snapshot': returning<PageSummary & { snapshot: string }>()(timed),
  /** Waits until the element is visible, enabled, still and not covered. Then waits for a page that the click loads. */
  'browser.click': returning<PageSummary>()({ ...timed, ref }),
  /** Replaces the text of a field. */
  'browser.fill': returning<PageSummary>()({ ...timed, ref, text }),
  /** Chooses the options of a `select` that have these values or labels. */
  'browser.select': returning<PageSummary>()({ ...timed, ref, options: z.array(text).min(1).max(1000) }),
  /** Presses a key, such as `Enter` or `Control+a`, in the element that has the focus. */
  'browser.press': returning<PageSummary>()({ ...timed, key: z.string().min(1).max(100) }),
  /**
   * Waits until the address contains `url`, and `text` and the element are visible or, with `gone`, are not. With none of
   * those, waits until the page has loaded.
   */
  'browser.wait': returning<PageSummary>()({
    ...timed,
    text: text.min(1).optional(),
    ref: ref.optional(),
    url: text.min(1).optional(),
    gone: z.boolean().optional(),
  }),
  /** `data` is the picture in base64. `full` takes the whole page, and not only what is in view. */
  'browser.screenshot': returning<{ data: string }>()({
    ...timed,
    format: z.enum(['png', 'jpeg']).optional(),
    full: z.boolean().optional(),
  }),
  /** Runs JavaScript in the page, as DevTools' console does. A function is called, and a promise awaited. */
  'browser.eval': returning<{ value?: unknown; dialog: PageDialog | null }>()({ ...timed, script: text }),
  /** What the tab in front has logged since it loaded its page. */
  'browser.console': returning<ConsoleEntry[]>()({ ...namedWorkspace, errors: z.boolean().optional() }),
  /** What the tab in front has requested. `failed` keeps the network errors, and the statuses from 400 up. */
  'browser.network': returning<NetworkEntry[]>()({ ...namedWorkspace, failed: z.boolean().optional() }),
  /** Gives the pages' size. With `size` it sets that first, and null lets them fill their pane. */
  'browser.viewport': returning<Viewport & { fixed: boolean }>()({
    ...namedWorkspace,
    size: z.object({ width: side, height: side }).nullable().optional(),
  }),
  /** Answers the page's dialog. `text` is for a `prompt`. */
  'browser.dialog': returning<PageSummary>()({ ...namedWorkspace, accept: z.boolean(), text: text.optional() }),
  /** Lists the tabs. With `select`, it first brings the tab of that number to the front. */
  'browser.tabs': returning<ListedTab[]>()({ ...namedWorkspace, select: z.int().min(1).optional() }),
};
