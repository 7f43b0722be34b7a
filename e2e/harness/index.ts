// The fixtures of every spec. `page` is the Electron window or a browser tab, as playwright.config.ts decides.
import { _electron, test as base, chromium } from '@playwright/test';
import { awaitApp } from '../../main/system/rpc/control-client';
import { expect } from './expect';
import { Instance, ROOT } from './instance';

export { CLI, Instance, isRunning, ROOT } from './instance';
export { expect };

/** Whether this is `npm run test:full`, in which some tests repeat their steps more often. */
export const IS_FULL_RUN = !!process.env.FULL_RUN;

const STARTS_WITHIN_MS = 15_000;
const SIZE = { width: 1440, height: 900 };
const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-quic', '--disable-sync'];
export const CHROMIUM = { executablePath: process.env.CHROMIUM_PATH || '/usr/bin/chromium', args: OFFLINE };

/** The window of an instance: the Electron app, or a browser tab on `codemux serve`. */
export class AppWindow {
  /** The page's uncaught errors and violations of its content security policy. Any of them fails the test. */
  faults = [];

  constructor(codemux, browser) {
    this.codemux = codemux;
    this.browser = browser;
  }

  /** Starts the app, also after a quit or a kill, and returns its page. */
  async open() {
    if (this.browser) {
      await this.closeTab();
      const context = await this.browser.newContext({
        viewport: SIZE,
        colorScheme: 'dark',
        permissions: ['clipboard-read', 'clipboard-write'],
      });
      this.watch(await context.newPage());
      await this.page.goto(await this.codemux.serve());
    } else {
      this.electron = await _electron.launch({ args: [ROOT], env: this.codemux.env, colorScheme: 'dark' });
      this.watch(await this.electron.firstWindow());
      const app = await awaitApp(this.codemux.codemuxHome, STARTS_WITHIN_MS);
      if (!app) throw new Error('The window opened, but the app does not answer on its socket.');
      this.codemux.pid = app.pid;
      app.close();
    }
    return this.page;
  }

  watch(page) {
    this.page = page;
    page.on('pageerror', (error) => this.faults.push(error.stack));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && this.faults.push(message.text()));
  }

  async keepPictureOfFailure(testInfo) {
    if (testInfo.status === testInfo.expectedStatus) return;
    await this.page?.screenshot({ path: testInfo.outputPath('failure.png'), timeout: 5000 }).catch(() => {});
  }

  /** Electron's window closes with its app. */
  async closeTab() {
    if (this.browser) await this.page?.context().close();
  }
}

export const test = base.extend({
  /** Set by each project: `electron`, `browser`, or `none` for the specs that need no window. */
  host: ['none', { option: true, scope: 'worker' }],

  chromiumBrowser: [
    async ({ host }, use) => {
      const browser = host === 'browser' ? await chromium.launch(CHROMIUM) : null;
      await use(browser);
      await browser?.close();
    },
    { scope: 'worker' },
  ],

  /** An instance with a throw-away home. Its app has not been started. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  codemux: async ({}, use) => {
    const codemux = new Instance();
    await use(codemux);
    const faults = await codemux.internalErrors();
    await codemux.dispose();
    expect(faults).toEqual([]);
  },

  /** The window, not yet opened: for a test that prepares the home first, or restarts the app. */
  window: async ({ codemux, chromiumBrowser }, use, testInfo) => {
    const window = new AppWindow(codemux, chromiumBrowser);
    await use(window);
    await window.keepPictureOfFailure(testInfo);
    await window.closeTab();
    expect(window.faults).toEqual([]);
  },

  page: async ({ window }, use) => use(await window.open()),
});

export const card = (page, paneOrWorkspaceId) =>
  page.locator(`[data-testid="card"][data-workspace-id="${paneOrWorkspaceId.split(':')[0]}"]`);

export const paneIn = (page, id) => page.locator(`[data-testid="pane"][data-pane-id="${id}"]`);
