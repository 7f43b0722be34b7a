// A browser while its process runs: its tabs, which of them is in front, their size, and the clients that share it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import type { Viewport } from '../../protocol/browser';
import { CodemuxError } from '../../protocol/errors';
import { newId } from '../system/ids';
import { BLANK_PAGE, isWebAddress } from './address';
import type { CdpSession } from './cdp';
import type { Records } from './records';
import { type CdpTransport, Relay, type RelayedCommand } from './relay';
import { setScreenDensity } from './screen';
import { type Metrics, type SavedTab, Tab } from './tab';

/** The commands with which a client shows that it works in a tab. */
const WORKS_IN_TAB = /^(?:Page\.(?:navigate|bringToFront)$|Input\.|Target\.activateTarget$)/;

interface Parts {
  cdp: CdpSession;
  records: Records;
  metrics(): Metrics;
  onChange(): void;
  /** A client has chosen a size for the page. */
  onViewport(viewport: Viewport): void;
  onClientLeft(): void;
}

export class RunningBrowser {
  readonly cdp: CdpSession;
  tabs: Tab[] = [];
  current: Tab | undefined;
  /** What the next page to appear will be, while the saved tabs are restored. */
  private restoring: SavedTab | undefined;
  private screenScale: number | undefined;

  constructor(private readonly parts: Parts) {
    this.cdp = parts.cdp;
    this.cdp.on('Target.attachedToTarget', (event) => event.targetInfo.type === 'page' && this.add(event));
  }

  /** Does not wait for the pages to load, since a server may never answer. */
  async restore(saved: SavedTab[], currentId: string | null): Promise<void> {
    await this.followDensity();
    const filter = [{ type: 'page' }];
    await this.cdp.send('Target.setAutoAttach', {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true,
      filter,
    });
    for (this.restoring of saved) await this.newTab();
    this.restoring = undefined;
    const current = this.tabs.find(({ id }) => id === currentId) ?? this.current ?? (await this.newTab());
    this.select(current);
    for (const { id, url } of saved) {
      if (isWebAddress(url)) this.tabs.find((tab) => tab.id === id)?.load(url);
    }
  }

  async newTab(): Promise<Tab> {
    const { targetId } = await this.cdp.send('Target.createTarget', { url: BLANK_PAGE });
    const tab = this.tabOf(targetId);
    if (!tab) throw new CodemuxError('unavailable', 'the new tab was closed at once');
    await tab.ready;
    return tab;
  }

  select(tab: Tab): void {
    this.current = tab;
    // Only the tab in front is painted.
    this.cdp.tell('Target.activateTarget', { targetId: tab.targetId });
    this.parts.onChange();
  }

  resize(): void {
    for (const tab of this.tabs) tab.resize(this.parts.metrics());
    void this.followDensity();
  }

  async attach(): Promise<CdpTransport> {
    const { sessionId } = await this.cdp.send('Target.attachToBrowserTarget');
    const own = this.cdp.child(sessionId);
    own.ended.on(async () => {
      await nextTurn();
      for (const tab of this.tabs) this.restoreSize(tab);
      this.parts.onClientLeft();
    });
    return new Relay({
      root: this.cdp,
      own,
      currentTarget: () => this.current?.targetId,
      onSend: (command) => this.followTab(command),
      onCommand: (command) => this.followClient(command),
    });
  }

  private async followDensity(): Promise<void> {
    const { scale } = this.parts.metrics();
    if (scale === this.screenScale) return;
    this.screenScale = scale;
    await setScreenDensity(this.cdp, scale);
    // Each page now has the size of its window. The browser skips a size that it was told before.
    const metrics = this.parts.metrics();
    for (const tab of this.tabs) for (const more of [1, 0]) tab.resize({ ...metrics, width: metrics.width + more });
  }

  private tabOf(targetId: unknown): Tab | undefined {
    return this.tabs.find((tab) => tab.targetId === targetId);
  }

  private add({ sessionId, targetInfo: { targetId, url, openerId } }: Protocol.Target.AttachedToTargetEvent): void {
    const { records, metrics, onChange } = this.parts;
    const cdp = this.cdp.child(sessionId);
    const saved = this.restoring ?? { id: newId(), url: url || BLANK_PAGE, title: '' };
    const tab = new Tab({ cdp, targetId, saved, metrics: metrics(), records, onChange });
    cdp.ended.on(() => this.remove(tab, openerId));
    this.tabs = [...this.tabs, tab];
    this.select(tab);
  }

  /** A pop-up that closes, as after a login, returns to the page that opened it. */
  private remove(tab: Tab, openerId: string | undefined): void {
    const index = this.tabs.indexOf(tab);
    this.tabs = this.tabs.filter((other) => other !== tab);
    if (this.current === tab) this.current = this.tabOf(openerId) ?? this.tabs[index] ?? this.tabs.at(-1);
    if (this.current) this.select(this.current);
    else this.parts.onChange();
  }

  /** Brings the tab that a client works in to the front. The end of a click or a key does not count: it may open a tab. */
  private followTab({ method, params, targetId }: RelayedCommand): void {
    const tab = this.tabOf(params.targetId ?? targetId);
    const isRelease = params.type === 'mouseReleased' || params.type === 'keyUp';
    if (tab && tab !== this.current && WORKS_IN_TAB.test(method) && !isRelease) this.select(tab);
  }

  /** Keeps the user's view at the size that a client works with. */
  private followClient({ method, params, targetId }: RelayedCommand): void {
    const tab = this.tabOf(params.targetId ?? targetId);
    if (!tab) return;
    const { width, height } = params as Partial<Viewport>;
    if (method === 'Emulation.setDeviceMetricsOverride' && width && height) this.parts.onViewport({ width, height });
    if (method === 'Page.captureScreenshot' || method === 'Emulation.clearDeviceMetricsOverride') this.restoreSize(tab);
  }

  /** A page has one size, which a client's screenshot or its leaving resets. The browser skips a size that it was told before. */
  private restoreSize(tab: Tab): void {
    const metrics = this.parts.metrics();
    tab.resize({ ...metrics, scale: metrics.scale + 0.000_001 });
    tab.resize(metrics);
  }
}
