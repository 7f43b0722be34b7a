// Sends one workspace's browser to the viewers that have it on screen. It exists only while there is such a viewer.
import type { PageFrame, PageInput } from '../../../protocol/browser-view';
import type { BrowserSession } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import { TabView } from './tab-view';
import type { Viewer } from './viewer';

/** A page can log thousands of lines a second. */
const ANNOUNCES_LOG_AFTER_MS = 150;

export class PageStream {
  private viewers: Viewer[] = [];
  /** The pane that was last resized or used. The page has its size, and its menus open there. */
  private leader: Viewer | undefined;
  private tab: Tab | undefined;
  private tabView: TabView | undefined;
  /** A still page sends no frames, so a viewer that joins gets this one. */
  private lastFrame: PageFrame | undefined;
  private logTimer: NodeJS.Timeout | undefined;
  private readonly subscriptions: (() => void)[];

  constructor(private readonly session: BrowserSession) {
    const { changed, console: log } = session;
    this.subscriptions = [
      changed.on(() => {
        this.sendState(this.viewers);
        this.followTab();
      }),
      ...[log.added, log.cleared].map((event) => event.on(() => this.announceLog())),
    ];
    // A failure to start becomes the state's `problem`.
    if (session.state.open) session.page().catch(() => {});
  }

  setViewers(viewers: Viewer[]): void {
    const joined = viewers.filter((viewer) => !this.viewers.includes(viewer));
    for (const viewer of this.viewers) if (!viewers.includes(viewer)) viewer.show(undefined);
    this.viewers = viewers;
    const panes = viewers.filter(({ room }) => room);
    const newest = panes.findLast((viewer) => joined.includes(viewer));
    this.lead(newest ?? panes.find((viewer) => viewer === this.leader) ?? panes.at(-1));
    this.sendState(joined);
    for (const viewer of joined) viewer.show(this.lastFrame);
    this.tabView?.stream(panes.length > 0);
    this.followTab();
  }

  lead(viewer: Viewer | undefined): void {
    this.leader = viewer;
    if (viewer?.room) this.session.fitTo(viewer.room);
  }

  send(viewer: Viewer, input: PageInput): void {
    // The page would get the input only after its dialog, when the user no longer means it.
    if (!this.viewers.includes(viewer) || this.tab?.state.dialog) return;
    if (viewer.room && viewer !== this.leader && input.type !== 'mouseMoved') this.lead(viewer);
    viewer.noteInput(input);
    this.tabView?.send(input, viewer.staged);
  }

  stop(): void {
    for (const unsubscribe of this.subscriptions) unsubscribe();
    for (const viewer of this.viewers) viewer.show(undefined);
    clearTimeout(this.logTimer);
    this.leaveTab();
  }

  private sendState(viewers: Viewer[]): void {
    const data = { workspace_id: this.session.workspaceId, state: this.session.state };
    for (const { window } of viewers) window.send({ event: 'browser_view.state', data });
  }

  private announceLog(): void {
    this.logTimer ??= setTimeout(() => {
      this.logTimer = undefined;
      const data = { workspace_id: this.session.workspaceId };
      for (const { window } of this.viewers) window.send({ event: 'browser_view.logged', data });
    }, ANNOUNCES_LOG_AFTER_MS);
  }

  private leaveTab(): void {
    this.tabView?.close();
    this.tab = this.tabView = this.lastFrame = undefined;
  }

  private followTab(): void {
    const tab = this.session.current;
    if (tab === this.tab) return;
    this.leaveTab();
    this.tab = tab;
    // It fails if the tab has closed meanwhile, and the session then announces another.
    if (tab) this.enter(tab).catch(() => {});
  }

  private async enter(tab: Tab): Promise<void> {
    const view: TabView = await TabView.open(await this.session.cdp(), tab.targetId, {
      onFrame: (frame) => {
        if (view !== this.tabView) return;
        this.lastFrame = frame;
        for (const viewer of this.viewers) viewer.show(frame);
      },
      onReport: (report) => view === this.tabView && this.leader?.report(report),
    });
    if (tab !== this.tab || this.tabView) return view.close();
    this.tabView = view;
    view.stream(this.viewers.some(({ room }) => room));
  }
}
