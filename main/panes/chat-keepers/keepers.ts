// The app's connections to chat keepers. After an upgrade there may be several: each keeps the runs that it has, and
// new runs go to the keeper of this build. A keeper is started with the first run, and exits after its last.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import type { HomePaths } from '../../system/home';
import { KeeperLink, type LinkListener } from '../../terminals/keeper-link';
import { buildOf, findKeepers, type ReachedKeeper, startKeeper } from '../../terminals/keepers';
import { stallText } from '../../terminals/stall';
import { type Announcement, CHAT_PROTOCOL_VERSION, type KeptChat, type Methods } from './wire';

const KIND = 'chat-keeper';
/** The bundles that the keeper loads on first use: the drivers, and the agents' own libraries. */
const COMPANION = /^(drivers|.+-sdk)\.cjs$/;

export type ChatLink = KeeperLink<Methods, Announcement>;

/** What a run hears from its keeper. */
export interface RunReceiver {
  readonly link: ChatLink | null;
  receive(message: Exclude<Announcement, { type: 'hello' }>): void;
  stallChanged(): void;
  keeperStopped(): void;
}

interface KeeperSource {
  build(): string;
  start(build: string): Promise<ReachedKeeper>;
}

export class ChatKeepers implements LinkListener<Methods, Announcement> {
  private readonly links = new Set<ChatLink>();
  private readonly runs = new Map<string, RunReceiver>();
  /** The keepers that may hold runs which no chat has taken over. */
  private readonly inherited = new Set<ChatLink>();
  private build: string | undefined;
  private starting: Promise<ChatLink> | undefined;
  private idleMs: number | null = null;

  constructor(
    running: ReachedKeeper[],
    private readonly source: KeeperSource,
  ) {
    for (const keeper of running) {
      // A keeper of a later version is left alone, with its agents.
      if (keeper.protocol > CHAT_PROTOCOL_VERSION) keeper.socket.destroy();
      else this.inherited.add(new KeeperLink(keeper, this));
    }
    for (const link of this.inherited) this.links.add(link);
  }

  find(pid: number): ChatLink | null {
    return [...this.links].find((link) => link.pid === pid) ?? null;
  }

  /** The keeper for a new run. Add the run first, or the keeper may be let go again. */
  async forNewRun(): Promise<ChatLink> {
    this.build ??= this.source.build();
    const running = [...this.links].find((link) => link.build === this.build && link.open && !link.isStalled);
    if (running) return running;
    this.starting ??= this.start(this.build).finally(() => {
      this.starting = undefined;
    });
    return this.starting;
  }

  add(id: string, run: RunReceiver): void {
    this.runs.set(id, run);
  }

  remove(id: string): void {
    this.runs.delete(id);
    this.disconnectUnused();
  }

  /** With 0, idle agents are never released. */
  setIdleMinutes(minutes: number): void {
    const idleMs = minutes * 60_000 || null;
    if (idleMs === this.idleMs) return;
    this.idleMs = idleMs;
    for (const link of this.links) link.notify('configure', { idleMs });
  }

  /**
   * Call this once every chat has taken over its run. `recover` may open chats for the runs that are left, and the rest
   * are then ended. A keeper that does not answer is dealt with when it does.
   */
  async settleUnclaimed(recover: (chats: KeptChat[]) => Promise<void>): Promise<void> {
    const settle = async (link: ChatLink): Promise<void> => {
      const chats = await link.call('unclaimed', {}).catch(() => null);
      if (!this.inherited.has(link)) return;
      if (!chats) return link.whenRecovered(() => void settle(link));
      await recover(chats);
      if (this.inherited.delete(link)) link.notify('endUnclaimed', {});
      this.disconnectUnused();
    };
    await Promise.all([...this.inherited].map(settle));
  }

  /** A message for each keeper that does not answer now. */
  async findStalls(): Promise<string[]> {
    await Promise.all([...this.links].map((link) => link.answers()));
    return [...this.links].filter(({ isStalled }) => isStalled).map(stallText);
  }

  /** With `end`, every agent is ended first. Otherwise the agents go on. */
  async disconnect({ end }: { end: boolean }): Promise<void> {
    this.runs.clear();
    this.inherited.clear();
    // A keeper that does not answer ends its agents if it ever recovers.
    const endAll = (link: ChatLink) => link.call('endAll', {}).catch(() => link.notify('endAll', {}));
    if (end) await Promise.all([...this.links].map(endAll));
    this.disconnectUnused();
  }

  onMessage(_link: ChatLink, message: Announcement): void {
    if (message.type !== 'hello') this.runs.get(message.run)?.receive(message);
  }

  onStallChanged(link: ChatLink): void {
    for (const run of this.runsOn(link)) run.stallChanged();
  }

  onClosed(link: ChatLink): void {
    this.links.delete(link);
    for (const run of this.runsOn(link)) run.keeperStopped();
  }

  private async start(build: string): Promise<ChatLink> {
    const link: ChatLink = new KeeperLink(await this.source.start(build), this);
    this.links.add(link);
    link.notify('configure', { idleMs: this.idleMs });
    this.disconnectUnused();
    return link;
  }

  private runsOn(link: ChatLink | null): RunReceiver[] {
    return [...this.runs.values()].filter((run) => run.link === link);
  }

  private disconnectUnused(): void {
    // A run that has no keeper yet may be about to get any of them.
    if (this.runsOn(null).length > 0) return;
    for (const link of this.links) if (this.runsOn(link).length === 0 && !this.inherited.has(link)) link.disconnect();
  }
}

/** Connects to the chat keepers that are running, and starts none. */
export async function connectChatKeepers(paths: HomePaths, distFolder: string): Promise<ChatKeepers> {
  const script = path.join(distFolder, `${KIND}.cjs`);
  const companions = () => readdirSync(distFolder).filter((name) => COMPANION.test(name));
  return new ChatKeepers(await findKeepers(paths, KIND), {
    build: () => buildOf(script, ...companions().map((name) => path.join(distFolder, name))),
    start: (build) =>
      startKeeper(paths, { script, companions: companions() }, { kind: KIND, protocol: CHAT_PROTOCOL_VERSION, build }),
  });
}
