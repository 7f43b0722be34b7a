// The entry of a driver's process, which runs Playwright against one browser. It has no connection of its own: the app
// passes the CDP messages on. Playwright takes a second to load and keeps its memory, so it stays out of the app.
import { tmpdir } from 'node:os';
import { type BrowserContext, type ConnectOverCDPTransport, chromium, type Page } from 'playwright-core';
import { failureOf } from './failures';
import type { FromDriver, ToDriver } from './messages';
import { runStep } from './steps';

const send = (message: FromDriver) => process.send?.(message);
const transport: ConnectOverCDPTransport = { send: (cdp) => send({ cdp }), close: () => process.exit() };
const targetIds = new WeakMap<Page, Promise<string | null>>();
const running = new Map<number, AbortController>();

async function connect(): Promise<BrowserContext> {
  // Nothing is saved in `artifactsDir`. Without it, Playwright would make a folder that a killed process leaves behind.
  const browser = await chromium.connectOverCDP(transport, { noDefaults: true, timeout: 0, artifactsDir: tmpdir() });
  const [context] = browser.contexts();
  if (!context) throw new Error('the browser has no profile');
  // Without a listener, Playwright dismisses every dialog, the user's too.
  return context.on('dialog', () => {});
}
const connected = connect();

async function readTargetId(page: Page): Promise<string> {
  const session = await page.context().newCDPSession(page);
  return (await session.send('Target.getTargetInfo')).targetInfo.targetId;
}

/** Playwright learns of a new tab a little later than the app does. */
async function pageOf(targetId: string, signal: AbortSignal): Promise<Page> {
  const context = await connected;
  for (;;) {
    const pages = context.pages();
    for (const page of pages) {
      if (!targetIds.has(page))
        targetIds.set(
          page,
          readTargetId(page).catch(() => null),
        );
      if ((await targetIds.get(page)) === targetId) return page;
    }
    if (context.pages().every((page) => pages.includes(page)))
      await context.waitForEvent('page', { timeout: 0, signal });
  }
}

async function run({ id, targetId, step, timeoutMs }: Extract<ToDriver, { id: number }>): Promise<void> {
  const cancel = new AbortController();
  const { signal } = cancel;
  running.set(id, cancel);
  try {
    const page = await pageOf(targetId, signal);
    signal.throwIfAborted();
    // To Playwright, 0 means no limit.
    send({ id, snapshot: await runStep(page, step, { signal, timeout: Math.max(timeoutMs, 1) }) });
  } catch (error) {
    send({ id, failure: failureOf(error, step, timeoutMs) });
  } finally {
    running.delete(id);
  }
}

process.on('disconnect', () => process.exit());
process.on('message', (message: ToDriver) => {
  // Each message needs a task of its own: Playwright begins to listen for some events only after a reply's promise.
  if ('cdp' in message) setImmediate(() => transport.onmessage?.(message.cdp));
  else if ('cancel' in message) running.get(message.cancel)?.abort();
  else void run(message);
});
