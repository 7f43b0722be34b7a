// Reads and drives the tab in front of one workspace's browser.
import { setTimeout as sleep } from 'node:timers/promises';
import type { PageSummary } from '../../../protocol/browser-actions';
import { CodemuxError } from '../../../protocol/errors';
import type { Params, Result } from '../../../protocol/methods';
import { asTitle } from '../../../protocol/text';
import type { BrowserSession } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import { Driver } from './driver';
import type { Step } from './driver/messages';
import { evaluate } from './evaluate';
import { Handles } from './handles';
import { ACTION_TIMEOUT_MS, type Call, crashed, until, within } from './waiting';

const LOAD_TIMEOUT_MS = 30_000;
/** The driver's own time-out says why an action failed, so it gets this much longer before the page counts as frozen. */
const DRIVER_GRACE_MS = 10_000;
/** A page is given this long to react to an action, before it is asked whether it has begun to load another. */
const REACTION_MS = 50;
const MAX_SNAPSHOT_CHARS = 500_000;
/** Chromium cannot draw a picture that has more device pixels on a side. */
const MAX_PICTURE_PX = 16_384;

function requireNoDialog(tab: Tab | undefined): void {
  const dialog = tab?.state.dialog;
  if (!dialog) return;
  const what = `the page waits at its ${dialog.type} dialog ("${asTitle(dialog.message)}")`;
  throw new CodemuxError('refused', `${what}; accept or dismiss it with the dialog command`);
}

export class PageActions {
  private readonly handles = new Handles();
  private driver: Promise<Driver> | null = null;

  constructor(
    readonly session: BrowserSession,
    private readonly driverScript: string,
  ) {
    // Playwright never uses a page again once it has crashed, even after a reload.
    session.changed.on(() => {
      if (session.current?.state.crashed) this.driver?.then((driver) => driver.stop()).catch(() => {});
    });
  }

  async open(url: string, { timeoutMs = LOAD_TIMEOUT_MS, signal }: Call): Promise<PageSummary> {
    this.session.allowedAddress(url);
    // A browser that is slow to start does not use up the time that the server has to answer.
    if (!this.session.state.open) await this.session.page();
    const late = `${asTitle(url)} did not answer within ${timeoutMs / 1000} s`;
    await within(this.session, { timeoutMs, signal }, late, () => this.session.open(url));
    // An action usually follows, so the driver starts while the caller reads this answer.
    this.startDriver().catch(() => {});
    await this.letLoad({ timeoutMs: Math.min(timeoutMs, ACTION_TIMEOUT_MS), signal });
    return this.summary();
  }

  async snapshot(call: Call): Promise<Result<'browser.snapshot'>> {
    const tab = await this.readyTab(call);
    const text = (await this.drive(tab, { type: 'snapshot' }, call)) ?? '';
    requireNoDialog(tab);
    const kept =
      text.length > MAX_SNAPSHOT_CHARS ? text.slice(0, text.lastIndexOf('\n', MAX_SNAPSHOT_CHARS) + 1) : text;
    const note = kept === text ? '' : '# The rest is cut off. CSS selectors and eval still reach it.';
    return { ...this.summary(), snapshot: this.handles.assign(tab.id, kept) + note };
  }

  click = (ref: string, call: Call) => this.act(call, (id) => ({ type: 'click', element: this.handles.get(id, ref) }));

  fill = (ref: string, text: string, call: Call) =>
    this.act(call, (id) => ({ type: 'fill', element: this.handles.get(id, ref), text }));

  select = (ref: string, options: string[], call: Call) =>
    this.act(call, (id) => ({ type: 'select', element: this.handles.get(id, ref), options }));

  press = (key: string, call: Call) => this.act(call, () => ({ type: 'press', key }));

  async wait({ ref, text, url, gone = false }: Params<'browser.wait'>, call: Call): Promise<PageSummary> {
    if (gone && !ref && !text) throw new CodemuxError('invalid_request', 'name the text or the element that should go');
    const tab = await this.readyTab(call);
    const element = ref && (gone ? this.handles.find(tab.id, ref) : this.handles.get(tab.id, ref));
    const step: Step = { type: 'wait', element: element || undefined, text, url, gone };
    const long = { ...call, timeoutMs: call.timeoutMs ?? LOAD_TIMEOUT_MS };
    await (ref || text || url ? this.drive(tab, step, long) : this.untilLoaded(long));
    // A dialog has cut the wait short, which must not read as success.
    requireNoDialog(this.session.current);
    return this.summary();
  }

  /** Uses the tab's own CDP session, because a screenshot through another would reset the page's size. */
  async screenshot({ format, full }: Params<'browser.screenshot'>, call: Call): Promise<{ data: string }> {
    const { cdp } = await this.readyTab(call);
    const capture = async () => {
      if (!full) return cdp.send('Page.captureScreenshot', { format });
      const { width, height } = (await cdp.send('Page.getLayoutMetrics')).cssContentSize;
      const capped = (side: number) => Math.min(side, Math.floor(MAX_PICTURE_PX / this.session.metrics.scale));
      const clip = { x: 0, y: 0, width: capped(width), height: capped(height), scale: 1 };
      return cdp.send('Page.captureScreenshot', { format, clip, captureBeyondViewport: true });
    };
    const picture = await within(this.session, call, 'the page drew no picture in time', capture);
    requireNoDialog(this.session.current);
    if (!picture) throw new CodemuxError('unavailable', 'a dialog of the page came in the way; try again');
    return picture;
  }

  async evaluate(script: string, { timeoutMs = ACTION_TIMEOUT_MS, signal }: Call): Promise<Result<'browser.eval'>> {
    const { cdp } = await this.readyTab({ signal });
    // The browser ends a script that still runs then. The caller has had its time-out just before.
    const run = () => evaluate(cdp, script, timeoutMs + REACTION_MS);
    const late = `the script did not finish within ${timeoutMs / 1000} s`;
    const value = await within(this.session, { timeoutMs, signal }, late, run);
    return { value, dialog: this.summary().dialog };
  }

  async answerDialog(accept: boolean, text: string | undefined, call: Call): Promise<PageSummary> {
    const tab = this.session.current;
    if (!tab?.state.dialog) throw new CodemuxError('not_found', 'the page has no dialog open');
    await tab.answerDialog(accept, text);
    await sleep(REACTION_MS);
    await this.letLoad(call);
    return this.summary();
  }

  /** The id of the tab whose records are meant. Its page is loaded if it has not been since the app started. */
  async recordedTab(call: Call): Promise<string | null> {
    const { process, current_tab_id } = this.requireOpen();
    if (process !== 'running' && this.session.network.of(current_tab_id).length === 0) await this.readyTab(call);
    return this.session.state.current_tab_id;
  }

  private requireOpen() {
    const { state } = this.session;
    if (state.open) return state;
    throw new CodemuxError('not_found', 'the browser has no page open; open an address first');
  }

  private summary(): PageSummary {
    const { tabs, current_tab_id } = this.session.state;
    const tab = tabs.find(({ id }) => id === current_tab_id);
    if (!tab) throw new CodemuxError('unavailable', 'the browser was closed during the action');
    const { url, title, loading, dialog, error_count } = tab;
    return { url, title, loading, dialog, error_count };
  }

  /** Starts a stopped browser again, and waits for its page. */
  private async readyTab({ signal }: Call): Promise<Tab> {
    const wasRunning = this.requireOpen().process === 'running';
    const tab = await this.session.page();
    if (!wasRunning) await this.letLoad({ signal });
    if (tab.state.crashed) throw crashed();
    requireNoDialog(tab);
    return tab;
  }

  private async act(call: Call, stepIn: (tabId: string) => Step): Promise<PageSummary> {
    const tab = await this.readyTab(call);
    const before = this.summary();
    await this.drive(tab, stepIn(tab.id), call).catch((error) => {
      // A pop-up may close itself at a click, before Playwright has heard that the click is over.
      const hasClosed = this.session.current && !this.session.state.tabs.some(({ id }) => id === tab.id);
      if (!hasClosed) throw error;
    });
    await sleep(REACTION_MS);
    // Wait for a page that the action began to load, and not for one that was slow already.
    if (!before.loading || before.url !== this.summary().url) await this.letLoad(call);
    return this.summary();
  }

  /** A page that takes longer is no failure: the summary says that it is still loading. */
  private letLoad(call: Call): Promise<void> {
    return this.untilLoaded(call).catch(() => {});
  }

  private async untilLoaded(call: Call): Promise<void> {
    const tab = this.session.current;
    if (!tab || tab.state.dialog) return;
    const loaded = async (signal: AbortSignal) => {
      // The browser holds this back while a navigation is pending, and so the state is current afterwards.
      await tab.cdp.send('Runtime.evaluate', { expression: '0' }).catch(() => {});
      await until(this.session, () => !tab.state.loading || tab !== this.session.current, signal);
      await tab.readHistory();
    };
    await within(this.session, call, 'the page did not finish loading in time', loaded);
  }

  private drive(tab: Tab, step: Step, { timeoutMs = ACTION_TIMEOUT_MS, signal }: Call): Promise<string | undefined> {
    return within(
      this.session,
      { timeoutMs: timeoutMs + DRIVER_GRACE_MS, signal },
      'the page does not answer: a tab may be busy, waiting for its server, or showing a dialog',
      async (over) => (await this.startDriver()).run(tab.targetId, step, timeoutMs, over),
    );
  }

  private startDriver(): Promise<Driver> {
    const forget = () => {
      this.driver = null;
      this.handles.forget();
    };
    this.driver ??= this.session.attach().then(
      (transport) => {
        const driver = new Driver(this.driverScript, transport);
        driver.ended.on(forget);
        return driver;
      },
      (error) => {
        forget();
        throw error;
      },
    );
    return this.driver;
  }
}
