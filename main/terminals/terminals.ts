// The core's terminals, each held by one of the keepers that are running.

import { CodemuxError } from '../../protocol/errors';
import type { Scheme } from '../../protocol/terminal';
import { Emitter } from '../system/emitter';
import type { HomePaths } from '../system/home';
import { Attachments } from './attachments';
import { closeInOtherBuild } from './close-in-other-build';
import { KeeperLink, type LinkListener } from './keeper-link';
import { buildOf, findKeepers, type ReachedKeeper, startKeeper } from './keepers';
import { resolveLaunch } from './launch';
import { stallText } from './stall';
import type { Daemon, ExcerptStyle, Launch, Size, TerminalEvent, TerminalInfo, Terminals, Viewer } from './types';
import type { Params } from './wire';
import { type KeeperEvent, PROTOCOL_VERSION, type ViewerMessage } from './wire';

export interface TerminalsOptions {
  paths: HomePaths;
  /** The keeper's bundle. */
  keeperScript: string;
  scrollback: number;
  /** Before `connectTerminals` resolves, this is called only with `trouble` events. */
  onEvent(event: TerminalEvent): void;
}

export async function connectTerminals(options: TerminalsOptions): Promise<Terminals> {
  const terminals = new KeeperTerminals(options);
  await terminals.connectToRunningKeepers();
  return terminals;
}

class KeeperTerminals implements Terminals, LinkListener {
  readonly stallsChanged = new Emitter();
  private readonly links = new Set<KeeperLink>();
  private readonly held = new Map<string, { info: TerminalInfo; link: KeeperLink }>();
  private readonly attachments = new Attachments((id) => this.held.get(id)?.link);
  /** The latest `start` or `close` of each terminal that has one under way. */
  private readonly operations = new Map<string, Promise<unknown>>();
  private readonly build: string;
  private newKeeper: Promise<KeeperLink> | null = null;
  private configuration: Params<'configure'>;
  private phase: 'connecting' | 'connected' | 'disconnected' = 'connecting';

  constructor(private readonly options: TerminalsOptions) {
    this.build = buildOf(options.keeperScript);
    this.configuration = { scrollback: options.scrollback };
  }

  async connectToRunningKeepers(): Promise<void> {
    const connections = (await findKeepers(this.options.paths)).map(async (keeper) => {
      if (keeper.protocol <= PROTOCOL_VERSION) return this.linkTo(keeper).answers();
      keeper.socket.destroy();
      return this.reportError(`A newer Codemux keeps some terminals (process ${keeper.pid}); upgrade to reach them`);
    });
    await Promise.all(connections);
    this.phase = 'connected';
    this.disconnectEmptyKeepers();
  }

  list(): TerminalInfo[] {
    return [...this.held.values()].map(({ info }) => info);
  }

  get(id: string): TerminalInfo | undefined {
    return this.held.get(id)?.info;
  }

  stallOf(id: string): string | null {
    const link = this.possibleHolders(id).find(({ isStalled }) => isStalled);
    return link ? stallText(link.pid) : null;
  }

  async findStalls(): Promise<string[]> {
    await Promise.all([...this.links].map((link) => link.answers()));
    return [...this.links].filter(({ isStalled }) => isStalled).map(({ pid }) => stallText(pid));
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

  async sync(id: string): Promise<TerminalInfo> {
    const info = await this.linkOf(id).call('sync', { id });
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

  setScheme(scheme: Scheme): void {
    this.configure({ scheme });
  }

  async disconnect({ end }: { end: boolean }): Promise<void> {
    await Promise.allSettled(this.operations.values());
    this.phase = 'disconnected';
    if (end) await Promise.allSettled([...this.links].map((link) => link.call('end', {})));
    for (const link of this.links) link.disconnect();
  }

  onHello(link: KeeperLink, terminals: TerminalInfo[]): void {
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

  onMessage(link: KeeperLink, message: KeeperEvent | ViewerMessage): void {
    if ('viewer' in message) this.attachments.deliver(message);
    else if (message.type === 'trouble') this.reportError(message.message);
    else this.update(link, message);
  }

  onClosed(link: KeeperLink): void {
    this.links.delete(link);
    const lost = this.list().filter(({ id }) => this.held.get(id)?.link === link);
    for (const { id } of lost) this.held.delete(id);
    for (const { id } of lost) this.emit({ type: 'lost', id });
    if (this.phase === 'connected') this.stallsChanged.emit();
  }

  /** A new terminal is recorded from its first event, not from the reply to `start`, since only events are handled in order. */
  private update(link: KeeperLink, event: Extract<KeeperEvent, { terminal: TerminalInfo }>): void {
    const { id } = event.terminal;
    const holder = this.held.get(id)?.link;
    if (holder && holder !== link) return;
    this.held.set(id, { info: event.terminal, link });
    if (!holder) this.attachments.reattach(id, link);
    this.emit(event);
  }

  private emit(event: TerminalEvent): void {
    if (this.phase === 'connected') this.options.onEvent(event);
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
      if (!this.held.has(id)) this.emit({ type: 'lost', id });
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
    this.newKeeper ??= startKeeper(this.options.paths, this.options.keeperScript, this.build)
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
