// Shows a workspace's browser in a window, and carries the user's input to its page.
import * as z from 'zod';
import type { BrowserState, ConsoleEntry, Viewport } from './browser';
import { MAX_SEND_BYTES, MAX_VIEWPORT_PX, UPLOAD_PART_CHARS } from './limits';
import { action, id, name, returning, text } from './method-parts';

export type Size = Viewport;

const rect = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
/** In the CSS pixels of the page's viewport. */
export type Rect = z.infer<typeof rect>;

/** What a page shows or does outside its picture, so that the window has to do it instead. */
export const pageReportSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('pointer'), cursor: z.string().regex(/^[a-z-]+$/), tooltip: name }),
  /** Where an input method should show its candidates. */
  z.object({ type: z.literal('focus'), rect }),
  z.object({ type: z.literal('copy'), text: z.string().max(16 * MAX_SEND_BYTES) }),
  /** A right click that the page has no menu of its own for. */
  z.object({ type: z.literal('context_menu') }),
  z.object({
    type: z.literal('select'),
    rect,
    selected: z.int(),
    options: z.array(z.object({ index: z.int(), label: name, group: name, disabled: z.boolean() })),
  }),
  /** The pop-up of a date, time or colour field. `field` has that input's attributes. */
  z.object({
    type: z.literal('picker'),
    rect,
    field: z.object({
      type: z.enum(['date', 'datetime-local', 'month', 'week', 'time', 'color']),
      ...{ value: name, min: name, max: name, step: name },
    }),
  }),
  z.object({ type: z.literal('files'), accept: name, multiple: z.boolean() }),
]);
export type PageReport = z.infer<typeof pageReportSchema>;

/** As in the Chrome DevTools Protocol: Alt is 1, Ctrl 2, Meta 4 and Shift 8. */
const modifiers = z.int().min(0).max(15);
const point = { x: z.number(), y: z.number(), modifiers };
const keyName = z.string().max(50);

const pageInput = z.discriminatedUnion('type', [
  z.object({
    type: z.enum(['mouseMoved', 'mousePressed', 'mouseReleased']),
    ...point,
    button: z.enum(['none', 'left', 'middle', 'right', 'back', 'forward']),
    buttons: z.int().min(0),
    clickCount: z.int().min(0),
  }),
  z.object({ type: z.literal('mouseWheel'), ...point, deltaX: z.number(), deltaY: z.number() }),
  z.object({
    type: z.enum(['keyDown', 'keyUp']),
    modifiers,
    key: keyName,
    code: keyName,
    windowsVirtualKeyCode: z.int(),
    location: z.int().optional(),
    autoRepeat: z.boolean().optional(),
    text: keyName.optional(),
    /** Editing commands, such as `selectAll`. A browser on macOS does not derive them from the key. */
    commands: z.array(keyName).max(1).optional(),
  }),
  /** `compose` shows an input method's unfinished text, and `insert` commits it. `paste` also gives the staged files. */
  z.object({ type: z.enum(['compose', 'insert', 'paste']), text }),
  /** Answers the `select` report with an option. */
  z.object({ type: z.literal('select'), index: z.int().min(0) }),
  /** Answers the `picker` report. */
  z.object({ type: z.literal('pick'), value: name }),
  /** Answers the `files` report with the staged files. With none, the chooser is cancelled. */
  z.object({ type: z.literal('files') }),
]);
export type PageInput = z.infer<typeof pageInput>;

/** A JPEG in base64, with the size of the viewport that it shows. */
export interface PageFrame extends Size {
  data: string;
}

/** Each is sent only to a view that `browser_view.attach` opened, and only while its window is not hidden. */
export interface BrowserViewEvents {
  'browser_view.state': { workspace_id: string; state: BrowserState };
  /** The current tab's console has changed. Call `browser_view.console` for its entries. */
  'browser_view.logged': { workspace_id: string };
  /** Answer each with `browser_view.ack`. Frames that come about meanwhile are skipped, except for the newest. */
  'browser_view.frame': PageFrame & { view_id: string };
  'browser_view.report': { view_id: string; report: PageReport };
}

const side = z.int().min(1).max(MAX_VIEWPORT_PX);
const size = z.object({ width: side, height: side });
/** `scale` is the screen's device pixels for each CSS pixel. */
const room = size.extend({ scale: z.int().min(1).max(3) });
const workspace_id = id;
const view_id = id;

export const browserViewMethods = {
  /**
   * Shows the workspace's browser pane. If there is none, opens one: as a tab, or as a split of `beside` or else of the
   * active pane.
   */
  'browser_view.show': returning<{ pane_id: string }>()({
    workspace_id,
    split: z.enum(['right', 'down']).optional(),
    beside: id.optional(),
  }),
  /**
   * Puts the workspace's page on screen. The window chooses `view_id`, and calls again with it when `room` changes. A
   * view without `room` leaves the page's size alone, and gets smaller frames.
   */
  'browser_view.attach': action({ workspace_id, view_id, room: room.optional() }),
  'browser_view.detach': action({ view_id }),
  'browser_view.ack': action({ view_id }),
  'browser_view.input': action({ view_id, input: pageInput }),
  /** Holds a part of a file, in base64, for the view's next `files` or `paste`. `index` counts the files from 0. */
  'browser_view.stage': action({
    view_id,
    index: z.int().min(0),
    name,
    mime_type: name,
    offset: z.int().min(0),
    data: z.base64().max(UPLOAD_PART_CHARS),
  }),
  /**
   * Goes to an address. With `keep_tabs`, no page is replaced: a tab that is on the same server comes to the front, or
   * else a new one opens.
   */
  'browser_view.open': action({ workspace_id, url: text, keep_tabs: z.boolean().optional() }),
  /** `reload` also starts a browser that is stopped. */
  'browser_view.go': action({ workspace_id, to: z.enum(['back', 'forward', 'reload', 'stop']) }),
  'browser_view.new_tab': action({ workspace_id }),
  'browser_view.select_tab': action({ workspace_id, tab_id: id }),
  'browser_view.close_tab': action({ workspace_id, tab_id: id }),
  /** With null, the page fills its pane. */
  'browser_view.viewport': action({ workspace_id, viewport: size.nullable() }),
  'browser_view.answer_dialog': action({ workspace_id, accept: z.boolean(), text: text.optional() }),
  /** Selects the next or the previous match in the page. */
  'browser_view.find': returning<{ found: boolean }>()({
    workspace_id,
    text: name,
    case_sensitive: z.boolean(),
    from: z.enum(['top', 'next', 'previous']),
  }),
  /** The current tab's entries, oldest first. */
  'browser_view.console': returning<ConsoleEntry[]>()({ workspace_id }),
  /** A URL that redirects to the current page. It works once, and only on the machine that Codemux runs on. */
  'browser_view.redirect': returning<{ url: string }>()({ workspace_id }),
};
