// The core's terminals, each held by one of the keepers that are running.

import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError } from '../../protocol/errors';
import type { Scheme } from '../../protocol/terminal';
import { Emitter } from '../system/emitter';
import type { HomePaths } from '../system/home';
import { Attachments } from './attachments';
import { closeInOtherBuild } from './close-in-other-build';
import { EventQueue, type QueuedEvent } from './event-queue';
import { JournalReader } from './journal-reader';
import { KeeperLink, type LinkListener } from './keeper-link';
import { buildOf, findKeepers, type ReachedKeeper, startKeeper } from './keepers';
import { resolveLaunch } from './launch';
import { stallText } from './stall';
import type { Daemon, ExcerptStyle, Launch, Size, TerminalEvent, TerminalInfo, Terminals, Viewer } from './types';
import { type Announcement, type Hello, type JournalEntry, type Params, PROTOCOL_VERSION } from './wire';

/** `sync` waits no longer for queued events, because a hook that is ahead of them may itself be waiting for a `sync`. */
const QUEUE_WAIT_MS = 3000;

export interface TerminalsOptions {
  paths: HomePaths;
  /** The keeper's bundle. */
  keeperScript: string;
  scrollback: number;
  /** Before `startEvents`, this is called only with `trouble` events. If it returns a promise, later events wait. */
  onEvent(event: TerminalEvent): unknown;
}

export async function connectTerminals(options: TerminalsOptions): Promise<Terminals> {
  const terminals = new KeeperTerminals(options);
  await terminals.connectToRunningKeepers();
  return terminals;
}

class KeeperTerminals implements Terminals, LinkListener {
  readonly stallsChanged = new Emitter();
  readonly printed = new Emitter();
  private readonly links = new Set<KeeperLink>();
  private readonly held = new Map<string, { info: TerminalInfo; link: KeeperLink }>();
  private readonly attachments = new Attachments((id) => this.held.get(id)?.link);
  /** The latest `start` or `close` of each terminal that has one under way. */
  private readonly operations = new Map<string, Promise<unknown>>();
  private readonly journals = new Map<KeeperLink, JournalReader>();
  private readonly queue = new EventQueue();
  /** The entries that arrived before `startEvents`. Null after it. */
  private early: { at: number; queued: QueuedEvent }[] | null = [];
  private readonly build: string;
  private newKeeper: Promise<KeeperLink> | null = null;
  private configuration: Params<'configure'>;
  private phase: 'connecting' | 'connected' | 'disconnected' = 'connecting';

  constructor(private readonly options: TerminalsOptions) {
    this.build = buildOf(options.keeperScript);
    this.configuration = { scrollback: options.scrollback, announcesPrinting: true };
  }

  async connectToRunningKeepers(): Promise<void> {
    const connections = (await findKeepers(this.options.paths, 'keeper')).map(async (keeper) => {
      if (keeper.protocol <= PROTOCOL_VERSION) return this.linkTo(keeper).answers();
      keeper.socket.destroy();
      return this.reportError(`A newer Codemux keeps some terminals (process ${keeper.pid}); upgrade to reach them`);
    });
    await Promise.all(connections);
    this.phase = 'connected';
    this.disconnectEmptyKeepers();
  }

  startEvents(): void {
    const early = this.early ?? [];
    this.early = null;
    // After an upgrade there are two keepers, and a daemon's hooks may come through one for a terminal of the other.
    if (this.journals.size > 1) early.sort((a, b) => a.at - b.at);
    for (const { queued } of early) this.queue.add(queued);
  }

  async caughtUp(): Promise<void> {
    await Promise.all([...this.journals.keys()].map((link) => link.answers()));
    await this.queue.settled();
  }

  get isBehind(): boolean {
    return !this.queue.isIdle;
  }

  journalOf(id: string): string | null {
    const link = this.held.get(id)?.link;
    return (link && this.journals.get(link)?.id) ?? null;
  }

  list(): TerminalInfo[] {
    return [...this.held.values()].map(({ info }) => info);
  }

  get(id: string): TerminalInfo | undefined {
    return this.held.get(id)?.info;
  }

  stallOf(id: string): string | null {
    const link = this.possibleHolders(id).find(({ isStalled }) => isStalled);
    return link ? stallText(link) : null;
  }

  async findStalls(): Promise<string[]> {
    await Promise.all([...this.links].map((link) => link.answers()));
    return [...this.links].filter(({ isStalled }) => isStalled).map(stallText);
  }

  start(id: string, wanted: Launch, sizeIfUnwatched?: Size): Promise<TerminalInfo> {
    return this.enqueue(id, async () => {
      const launch = resolveLaunch(wanted);
      const link = await this.currentKeeper();
      const earlier = this.held.get(id)?.link;
      if (earlier && earlier !== link) {
        await earlier.call('release', { id });
        this.held.delete(id);
      }
      return link.call('start', { id, launch, size: this.attachments.sizeOf(id) ?? sizeIfUnwatched });
    });
  }

  expectStart(): void {
    // The `start` that follows will try again, and report a failure.
    this.currentKeeper().catch(() => {});
  }

  close(id: string, spared?: Daemon[]): Promise<void> {
    return this.enqueue(id, async () => {
      for (const link of this.possibleHolders(id)) {
        if (await link.answers()) await this.closeIn(link, { id, spared });
        else link.whenRecovered(() => this.closeAfterStall(link, { id, spared }));
      }
    });
  }

  stopEvents(): void {
    this.queue.stop();
    for (const journal of this.journals.values()) journal.stop();
  }

  async sync(id: string): Promise<TerminalInfo> {
    const info = await this.linkOf(id).call('sync', { id });
    if (this.isBehind) await Promise.race([this.queue.settled(id), sleep(QUEUE_WAIT_MS, null, { ref: false })]);
    // Events newer than this reply may have arrived already, so prefer the stored state.
    return this.get(id) ?? info;
  }

  announceOutput(id: string): void {
    const link = this.held.get(id)?.link;
    if (link?.build === this.build) link.notify('announceOutput', { id });
  }

  async takeNotifications(id: string) {
    return this.linkOf(id).call('takeNotifications', { id });
  }

  write(id: string, data: string, binary?: boolean): void {
    this.held.get(id)?.link.notify('write', { id, data, binary });
  }

  async paste(id: string, text: string): Promise<void> {
    await this.linkOf(id).ping();
    await this.linkOf(id).call('paste', { id, text });
  }

  async press(id: string, keys: string[]): Promise<void> {
    await this.linkOf(id).ping();
    await this.linkOf(id).call('press', { id, keys });
  }

  async read(id: string, lines: number, style?: ExcerptStyle) {
    return this.linkOf(id).call('read', { id, lines, style });
  }

  attach(id: string, size: Size, viewer: Viewer) {
    return this.attachments.add(id, size, viewer);
  }

  setScrollback(scrollback: number): void {
    this.configure({ scrollback });
  }

  setTitlePatterns(titlePatterns: string[]): void {
    this.configure({ titlePatterns });
  }

  setScheme(scheme: Scheme): void {
    this.configure({ scheme });
  }

  async disconnect({ end }: { end: boolean }): Promise<void> {
    await Promise.allSettled(this.operations.values());
    this.phase = 'disconnected';
    this.stopEvents();
    if (end) await Promise.allSettled([...this.links].map((link) => link.call('end', {})));
    for (const link of this.links) link.disconnect();
  }

  private onHello(link: KeeperLink, { terminals, journal }: Hello): void {
    if (journal) this.journals.set(link, new JournalReader(link, journal.id, journal.lastSeq));
    link.notify('configure', this.configuration);
    for (const info of terminals.filter(({ id }) => !this.held.has(id))) {
      this.held.set(info.id, { info, link });
      this.attachments.reattach(info.id, link);
    }
  }

  onStallChanged(): void {
    if (this.phase !== 'connected') return;
    this.stallsChanged.emit();
    this.disconnectEmptyKeepers();
  }

  onMessage(link: KeeperLink, message: Announcement): void {
    if ('viewer' in message) this.attachments.deliver(message);
    else if (message.type === 'hello') this.onHello(link, message);
    else if (message.type === 'trouble') this.reportError(message.message);
    else if (message.type === 'printed') this.printed.emit();
    else if (message.type === 'entry') this.takeEntry(link, message);
    else if (this.update(link, message.terminal)) this.emit(message.terminal.id, message);
  }

  onClosed(link: KeeperLink): void {
    this.links.delete(link);
    this.journals.delete(link);
    const lost = this.list().filter(({ id }) => this.held.get(id)?.link === link);
    for (const { id } of lost) this.held.delete(id);
    for (const { id } of lost) this.emit(id, { type: 'lost', id });
    if (this.phase === 'connected') this.stallsChanged.emit();
  }

  /**
   * A new terminal is recorded from its first event, not from the reply to `start`, since only events are handled in order.
   * Returns false if another keeper holds the terminal.
   */
  private update(link: KeeperLink, info: TerminalInfo): boolean {
    const holder = this.held.get(info.id)?.link;
    if (holder && holder !== link) return false;
    this.held.set(info.id, { info, link });
    if (!holder) this.attachments.reattach(info.id, link);
    return true;
  }

  private takeEntry(link: KeeperLink, entry: JournalEntry): void {
    const { event, at } = entry;
    const journal = this.journals.get(link);
    if (!journal) return;
    // The keeper's hello is newer than the entries that it had kept.
    if ('terminal' in event && !journal.isBacklog(entry)) this.update(link, event.terminal);
    const id = 'terminal' in event ? event.terminal.id : event.type === 'hook' ? event.post.terminalId : event.id;
    const isHeld = id !== null && this.held.get(id)?.link === link;
    const apply = (dated: TerminalEvent) => (isHeld || !('terminal' in event) ? this.options.onEvent(dated) : null);
    const queued = journal.queued(entry, isHeld ? id : `${journal.id}/${id}`, apply);
    if (this.early) this.early.push({ at, queued });
    else this.queue.add(queued);
  }

  /** For an event that no journal keeps. Before `startEvents` it is dropped: each pane starts from its terminal's state. */
  private emit(id: string, event: TerminalEvent): void {
    const apply = () => this.options.onEvent(event);
    if (!this.early) this.queue.add({ lane: id, isLate: () => false, apply });
  }

  private configure(change: Partial<Params<'configure'>>): void {
    this.configuration = { ...this.configuration, ...change };
    for (const link of this.links) link.notify('configure', this.configuration);
  }

  private reportError(message: string): void {
    this.options.onEvent({ type: 'trouble', message });
  }

  private linkTo(keeper: ReachedKeeper): KeeperLink {
    const link = new KeeperLink(keeper, this);
    this.links.add(link);
    return link;
  }

  private possibleHolders(id: string): KeeperLink[] {
    const link = this.held.get(id)?.link;
    return link ? [link] : [...this.links].filter(({ isStalled, hasSentHello }) => isStalled && !hasSentHello);
  }

  private async closeIn(link: KeeperLink, request: Params<'close'>): Promise<void> {
    if (link.build === this.build) await link.call('close', request);
    else await closeInOtherBuild(link, request, this.options.paths.scrollback, (message) => this.reportError(message));
    if (this.held.get(request.id)?.link === link) this.held.delete(request.id);
  }

  /** Finishes a close after a stall. The pane may have been reopened on this terminal meanwhile, so `lost` is emitted. */
  private closeAfterStall(link: KeeperLink, request: Params<'close'>): void {
    const { id } = request;
    this.enqueue(id, async () => {
      await this.closeIn(link, request);
      if (!this.held.has(id)) this.emit(id, { type: 'lost', id });
    }).catch(() => {});
  }

  private linkOf(id: string): KeeperLink {
    const [link] = this.possibleHolders(id);
    if (!link) throw new CodemuxError('not_found', `${id} has no terminal`);
    return link;
  }

  private async currentKeeper(): Promise<KeeperLink> {
    if (this.phase === 'disconnected') throw new CodemuxError('unavailable', 'Codemux is quitting');
    // A stalled keeper is skipped, so that new terminals still open.
    for (const link of this.links) if (link.build === this.build && (await link.answers())) return link;
    this.newKeeper ??= startKeeper(
      this.options.paths,
      { script: this.options.keeperScript, companions: [] },
      { kind: 'keeper', protocol: PROTOCOL_VERSION, build: this.build },
    )
      .then(async (keeper) => {
        const link = this.linkTo(keeper);
        await link.ping();
        return link;
      })
      .finally(() => {
        this.newKeeper = null;
      });
    return this.newKeeper;
  }

  /** Runs `work` after the terminal's earlier `start` and `close` calls have finished. */
  private enqueue<T>(id: string, work: () => Promise<T>): Promise<T> {
    const operation = (this.operations.get(id) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.operations.get(id) === operation) this.operations.delete(id);
      this.disconnectEmptyKeepers();
    });
    this.operations.set(id, operation);
    return operation;
  }

  /** A keeper exits when it has no terminals and no connection. The app disconnects, so a `start` cannot race with that exit. */
  private disconnectEmptyKeepers(): void {
    if (this.operations.size > 0) return;
    const needed = new Set([...this.held.values()].map(({ link }) => link));
    for (const link of this.links) if (!needed.has(link) && link.hasSentHello && !link.isStalled) link.disconnect();
  }
}
