// One workspace's browser. Its tabs and logins are saved, so its process is started on demand and can be stopped at any time.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { BrowserState, ConsoleEntry, NetworkEntry, Viewport } from '../../protocol/browser';
import { CodemuxError, windowMessageOf } from '../../protocol/errors';
import { Emitter } from '../system/emitter';
import { ensurePrivateFolder } from '../system/home';
import type { Notices } from '../system/notices';
import { Queue } from '../system/queue';
import { Store } from '../system/store';
import { BLANK_PAGE, isWebAddress, loadFailure, webAddress } from './address';
import type { CdpSession } from './cdp';
import type { Chromium } from './chromium';
import { isOwnServer } from './guard';
import { Log } from './records';
import type { CdpTransport } from './relay';
import { RunningBrowser } from './running';
import { type Metrics, type Tab, unloadedTab } from './tab';

const VERSION = 1;
const savedSchema = z.object({
  tabs: z.array(z.object({ id: z.string(), url: z.string(), title: z.string() })),
  current_tab_id: z.string().nullable(),
  viewport: z.object({ width: z.int().min(1), height: z.int().min(1) }).nullable(),
});
type Saved = z.infer<typeof savedSchema>;

const DEFAULT_METRICS: Metrics = { width: 1280, height: 800, scale: 1 };
/** A page can change its address or title, or log an error, thousands of times a second. */
const SAVES_AFTER_MS = 200;
/** A browser that is told to exit, as at a logout, first closes its tabs. So a tab counts as closed only after this long. */
const CLOSED_AFTER_MS = 3000;
/** The browser's errors for what is still a server's answer: an error with no body, and a login that was dismissed. */
const SERVER_ANSWERS = ['net::ERR_HTTP_RESPONSE_CODE_FAILURE', 'net::ERR_INVALID_AUTH_CREDENTIALS'];

/** A browser with its guard in place. */
export interface GuardedChromium extends Chromium {
  /** Undoes what a client that has left changed for the whole browser. */
  resetAfterClient(): void;
}

interface Parts {
  folder: string;
  notices: Notices;
  launch(): Promise<GuardedChromium>;
  guardedPorts(): number[];
}

export class BrowserSession {
  /** `state` has changed. Changes that come together are announced once. */
  readonly changed = new Emitter();
  readonly console = new Log<ConsoleEntry>();
  readonly network = new Log<NetworkEntry>();
  private readonly store: Store<Saved>;
  /** Starts and stops never overlap, since two processes cannot share a profile. */
  private readonly lifecycle = new Queue();
  private saved: Saved;
  private saveTimer: NodeJS.Timeout | undefined;
  private closingTimer: NodeJS.Timeout | undefined;
  private running: { browser: RunningBrowser; chromium: Chromium } | null = null;
  private isStarting = false;
  private problem: string | null = null;
  private paneMetrics = DEFAULT_METRICS;
  private announced: BrowserState;
  private isAnnouncing = false;

  constructor(
    readonly workspaceId: string,
    private readonly parts: Parts,
  ) {
    this.store = new Store(path.join(parts.folder, 'session.json'), VERSION, savedSchema, parts.notices);
    this.saved = this.store.loadIfReadable() ?? { tabs: [], current_tab_id: null, viewport: null };
    this.announced = this.state;
  }

  get state(): BrowserState {
    const { running, saved } = this;
    const tabs = running ? running.browser.tabs.map((tab) => tab.state) : saved.tabs.map(unloadedTab);
    const current_tab_id = running ? (this.current?.id ?? null) : saved.current_tab_id;
    return {
      open: tabs.length > 0,
      process: running ? 'running' : this.isStarting ? 'starting' : 'stopped',
      problem: this.problem,
      tabs,
      current_tab_id,
      url: tabs.find(({ id }) => id === current_tab_id)?.url ?? null,
      viewport: saved.viewport,
    };
  }

  /** The tab in front, while the process runs. After a restart of the process it is a new object with the same id. */
  get current(): Tab | undefined {
    return this.running?.browser.current;
  }

  /** The size that the pages have. */
  get metrics(): Metrics {
    return { ...this.paneMetrics, ...this.saved.viewport };
  }

  /** Starts the process if need be, and gives the tab in front. */
  async page(): Promise<Tab> {
    const browser = await this.start();
    return browser.current ?? browser.newTab();
  }

  /** Starts the process if need be, and gives the browser's own CDP session. */
  async cdp(): Promise<CdpSession> {
    return (await this.start()).cdp;
  }

  /** Starts the process if need be, and gives what Playwright's `connectOverCDP` takes. It closes when the process stops. */
  async attach(): Promise<CdpTransport> {
    await this.page();
    return (await this.start()).attach();
  }

  /** The address that `open` would go to. Throws for one that it refuses. */
  allowedAddress(typed: string): string {
    const url = webAddress(typed);
    const parsed = new URL(url);
    if (!isOwnServer(parsed, this.parts.guardedPorts())) return url;
    throw new CodemuxError('refused', `${parsed.host} is one of Codemux's own servers, which pages may not reach`);
  }

  /** Resolves once the server has answered, and not when the page has loaded. Throws if it cannot be reached. */
  async open(typed: string): Promise<Tab> {
    const url = this.allowedAddress(typed);
    // The page that is about to be replaced need not be loaded again.
    const browser = await this.start(this.saved.current_tab_id);
    const tab = browser.current ?? (await browser.newTab());
    await tab.interrupt();
    const { errorText, isDownload } = await tab.cdp.send('Page.navigate', { url });
    if (!errorText || isDownload || SERVER_ANSWERS.includes(errorText)) return tab;
    throw loadFailure(url, errorText);
  }

  /** Opens a blank tab in front. */
  async newTab(): Promise<Tab> {
    return this.state.open ? (await this.start()).newTab() : this.page();
  }

  async selectTab(id: string): Promise<void> {
    const browser = await this.start();
    browser.select(tabIn(browser, id));
  }

  /** A blank tab takes the place of the last one. */
  async closeTab(id: string): Promise<void> {
    const browser = await this.start();
    const { targetId } = tabIn(browser, id);
    if (browser.tabs.length === 1) await browser.newTab();
    await browser.cdp.send('Target.closeTarget', { targetId });
  }

  /** Gives the pages a fixed size. With null they fill the pane again. */
  setViewport(viewport: Viewport | null): void {
    ensurePrivateFolder(this.parts.folder);
    this.saved = { ...this.saved, viewport };
    this.running?.browser.resize();
    this.save();
    this.announce();
  }

  /** Tells the size and density of the pane that shows the pages. */
  fitTo(metrics: Metrics): void {
    this.paneMetrics = metrics;
    this.running?.browser.resize();
  }

  /** Stops the process. The tabs and logins stay, and the next use starts it again. */
  suspend(): Promise<void> {
    return this.lifecycle.run(() => this.stop());
  }

  /** Stops the process, and forgets the tabs. The logins stay. */
  close(): Promise<void> {
    return this.lifecycle.run(async () => {
      await this.stop();
      this.dropRecords(this.saved.tabs);
      this.saved = { tabs: [], current_tab_id: null, viewport: null };
      this.problem = null;
      this.cancelSave();
      this.store.remove();
      this.announce();
    });
  }

  /** The tab `leftBlank` is restored without its page. */
  private start(leftBlank: string | null = null): Promise<RunningBrowser> {
    return this.lifecycle.run(async () => {
      if (this.running) return this.running.browser;
      this.isStarting = true;
      this.problem = null;
      this.announce();
      try {
        return await this.launch(leftBlank);
      } catch (error) {
        this.problem = windowMessageOf(error);
        throw error;
      } finally {
        this.isStarting = false;
        this.announce();
      }
    });
  }

  private async launch(leftBlank: string | null): Promise<RunningBrowser> {
    const chromium = await this.parts.launch();
    const browser = new RunningBrowser({
      cdp: chromium.cdp,
      records: { console: this.console, network: this.network },
      metrics: () => this.metrics,
      onChange: () => this.announce(),
      onViewport: (viewport) => this.setViewport(viewport),
      onClientLeft: chromium.resetAfterClient,
    });
    const { tabs, current_tab_id } = this.saved;
    const restored = tabs.map((tab) =>
      tab.id !== leftBlank && isWebAddress(tab.url) ? tab : { id: tab.id, url: BLANK_PAGE, title: '' },
    );
    await browser.restore(restored, current_tab_id).catch(async (error) => {
      await chromium.stop();
      throw error;
    });
    this.running = { browser, chromium };
    // A pane may have changed its size during the start.
    browser.resize();
    chromium.cdp.ended.on(() => this.running?.browser === browser && this.died(chromium));
    return browser;
  }

  private died(chromium: Chromium): void {
    this.running = null;
    void this.lifecycle.run(async () => {
      await chromium.stop();
      this.problem = `the browser ${await chromium.exited}; reload the page to start it again`;
      this.announce();
    });
  }

  private async stop(): Promise<void> {
    const { running } = this;
    if (!running) return;
    this.remember();
    this.running = null;
    this.save();
    this.announce();
    await running.chromium.stop();
  }

  private announce(): void {
    if (this.isAnnouncing) return;
    this.isAnnouncing = true;
    setImmediate(() => {
      this.isAnnouncing = false;
      this.followTabs();
      const { state } = this;
      if (isDeepStrictEqual(state, this.announced)) return;
      this.announced = state;
      this.changed.emit();
    });
  }

  private followTabs(): void {
    const tabs = this.running?.browser.tabs;
    if (!tabs || this.closingTimer) return;
    if (this.saved.tabs.every(({ id }) => tabs.some((tab) => tab.id === id))) this.remember();
    else {
      this.closingTimer = setTimeout(() => {
        this.closingTimer = undefined;
        if (this.running) this.remember();
      }, CLOSED_AFTER_MS).unref();
    }
  }

  /** Takes the running browser's tabs as those to restore. */
  private remember(): void {
    const { tabs, current_tab_id, viewport } = this.state;
    const saved = { tabs: tabs.map(({ id, url, title }) => ({ id, url, title })), current_tab_id, viewport };
    if (isDeepStrictEqual(saved, this.saved)) return;
    this.dropRecords(this.saved.tabs.filter(({ id }) => !tabs.some((tab) => tab.id === id)));
    this.saved = saved;
    this.saveTimer ??= setTimeout(() => this.save(), SAVES_AFTER_MS);
  }

  private dropRecords(tabs: { id: string }[]): void {
    for (const { id } of tabs) for (const log of [this.console, this.network]) log.clear(id);
  }

  private cancelSave(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
  }

  private save(): void {
    this.cancelSave();
    this.store.keep(this.saved);
  }
}

function tabIn({ tabs }: RunningBrowser, id: string): Tab {
  const tab = tabs.find((one) => one.id === id);
  if (!tab) throw new CodemuxError('not_found', 'that page tab has been closed');
  return tab;
}
