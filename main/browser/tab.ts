// One page of a running browser. It follows the page's state, and records its console and requests.
import { setTimeout as sleep } from 'node:timers/promises';
import type { PageTab, Viewport } from '../../protocol/browser';
import { asParagraphs, asTitle } from '../../protocol/text';
import { BLANK_PAGE } from './address';
import type { CdpSession } from './cdp';
import { LoginPrompt } from './login-prompt';
import { NetworkRecorder, type Records, recordConsole } from './records';

/** A page's size, and the device pixels for each CSS pixel. */
export interface Metrics extends Viewport {
  scale: number;
}

export type SavedTab = Pick<PageTab, 'id' | 'url' | 'title'>;

export const unloadedTab = (saved: SavedTab): PageTab => ({
  ...saved,
  ...{ loading: false, can_go_back: false, can_go_forward: false, crashed: false, dialog: null, error_count: 0 },
});

/** The browser has no event for a title that a script sets. This runs in a world of its own, which the page cannot see. */
const TITLE_WATCH = { worldName: 'codemux-title', binding: 'titleChanged' };
const WATCH_TITLE = `if (window === top) addEventListener('DOMContentLoaded', () => {
  let last;
  const tell = () => last !== document.title && ${TITLE_WATCH.binding}(last = document.title);
  if (document.head) new MutationObserver(tell).observe(document.head, { subtree: true, childList: true, characterData: true });
  tell();
})`;

const FROZEN_AFTER_MS = 2000;

interface Parts {
  cdp: CdpSession;
  targetId: string;
  saved: SavedTab;
  metrics: Metrics;
  records: Records;
  onChange(): void;
}

export class Tab {
  /** Has the Page, Runtime, Log and Network domains enabled. Listen to it freely, but disable none of them. */
  readonly cdp: CdpSession;
  /** Also the id of the page's main frame. */
  readonly targetId: string;
  /** Resolves once the page reports its events. A navigation before that would be missed. */
  readonly ready: Promise<unknown>;
  state: PageTab;
  private readonly network: NetworkRecorder;
  private readonly login: LoginPrompt;

  constructor(private readonly parts: Parts) {
    const { cdp, targetId, saved, records } = parts;
    this.cdp = cdp;
    this.targetId = targetId;
    this.state = unloadedTab(saved);
    this.network = new NetworkRecorder(saved.id, records.network);
    this.login = new LoginPrompt(cdp, (dialog) => this.update({ dialog }));
    this.resize(parts.metrics);
    this.followPage();
    this.record(cdp);
    this.followTitle();
    cdp.tell('Runtime.runIfWaitingForDebugger');
    // The page's own process answers this, and only after the commands above.
    this.ready = cdp.send('Page.getFrameTree').catch(() => {});
    const stopCounting = records.console.added.on(({ tab_id, level }) => {
      if (tab_id === this.id && level === 'error') this.update({ error_count: this.state.error_count + 1 });
    });
    cdp.ended.on(stopCounting);
  }

  get id(): string {
    return this.state.id;
  }

  /** Begins to load a page. The tab counts as loading at once, so that nobody takes the blank page for it. */
  load(url: string): void {
    this.update({ loading: true });
    this.cdp.tell('Page.navigate', { url });
  }

  resize({ width, height, scale }: Metrics): void {
    this.cdp.tell('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: scale, mobile: false });
  }

  /** `text` is for a prompt or a login. */
  async answerDialog(accept: boolean, text: string | undefined): Promise<void> {
    const { dialog } = this.state;
    if (!dialog) return;
    const promptText = text ?? dialog.default_text;
    if (dialog.type !== 'login') await this.cdp.send('Page.handleJavaScriptDialog', { accept, promptText });
    else if (accept) this.login.accept(promptText);
    else this.login.dismiss();
  }

  /** Stops the page's loading, and ends a script that never would, since that keeps the page from being left. */
  async interrupt(): Promise<void> {
    const { cdp, state } = this;
    if (state.crashed || (state.dialog && state.dialog.type !== 'login')) return;
    // While a navigation is pending, even a page that is not frozen gets no commands.
    if (state.loading) cdp.tell('Page.stopLoading');
    const answer = cdp.send('Page.getFrameTree').catch(() => true);
    const hasAnswered = () => Promise.race([answer, sleep(FROZEN_AFTER_MS, false, { ref: false })]);
    if (await hasAnswered()) return;
    cdp.tell('Runtime.terminateExecution');
    await hasAnswered();
  }

  /** Reads the title, and whether there is a page to go back or forward to. */
  async readHistory(): Promise<void> {
    // It fails in the middle of a navigation, and is asked again at its end.
    const history = await this.cdp.send('Page.getNavigationHistory').catch(() => null);
    if (!history) return;
    const { entries, currentIndex } = history;
    this.update({
      title: asTitle(entries[currentIndex]?.title ?? ''),
      // Every tab begins blank, which is no page to go back to.
      can_go_back: currentIndex > (entries[0]?.url === BLANK_PAGE ? 1 : 0),
      can_go_forward: currentIndex < entries.length - 1,
    });
  }

  private followPage(): void {
    const { cdp, targetId } = this;
    const moved = (change: Partial<PageTab>) => {
      this.update(change);
      void this.readHistory();
    };
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== targetId) return;
      this.login.dismiss();
      this.parts.records.console.clear(this.id);
      this.network.navigated(frame.loaderId);
      moved({ url: frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? ''), crashed: false, error_count: 0 });
    });
    cdp.on('Page.navigatedWithinDocument', ({ frameId, url }) => frameId === targetId && moved({ url }));
    cdp.on('Page.frameStartedLoading', ({ frameId }) => frameId === targetId && this.update({ loading: true }));
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => {
      if (frameId !== targetId) return;
      this.login.dismiss();
      moved({ loading: false });
    });
    cdp.on('Page.javascriptDialogOpening', ({ type, message, defaultPrompt = '' }) =>
      this.update({ dialog: { type, message: asParagraphs(message), default_text: defaultPrompt } }),
    );
    cdp.on('Page.javascriptDialogClosed', () => this.update({ dialog: null }));
    cdp.on('Inspector.targetCrashed', () => this.update({ crashed: true, loading: false, dialog: null }));
    cdp.tell('Page.enable');
  }

  /** Needs the Runtime domain enabled first, or a pop-up's world gets no binding. */
  private followTitle(): void {
    const { worldName, binding } = TITLE_WATCH;
    this.cdp.on(
      'Runtime.bindingCalled',
      ({ name, payload }) => name === binding && this.update({ title: asTitle(payload) }),
    );
    this.cdp.tell('Runtime.addBinding', { name: binding, executionContextName: worldName });
    this.cdp.tell('Page.addScriptToEvaluateOnNewDocument', { source: WATCH_TITLE, worldName });
  }

  /** Frames of other sites and workers have sessions of their own. Each waits until it is recorded. */
  private record(cdp: CdpSession): void {
    recordConsole(cdp, this.id, this.parts.records.console);
    this.network.listen(cdp);
    cdp.on('Target.attachedToTarget', ({ sessionId }) => {
      const child = cdp.child(sessionId);
      this.record(child);
      child.tell('Runtime.runIfWaitingForDebugger');
    });
    const filter = [{ type: 'iframe' }, { type: 'worker' }];
    cdp.tell('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter });
  }

  private update(change: Partial<PageTab>): void {
    this.state = { ...this.state, ...change };
    this.parts.onChange();
  }
}
