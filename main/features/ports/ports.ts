// Keeps each workspace's ports current while a window shows them, and finds them on request at other times.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { CodemuxError } from '../../../protocol/errors';
import type { PortAddress, PortsByWorkspace } from '../../../protocol/ports';
import { asTitle } from '../../../protocol/text';
import { Emitter } from '../../system/emitter';
import { watchExit } from '../../system/processes';
import { addressOf } from './address';
import type { Scanner, Server } from './scanner';
import { Schedule } from './schedule';

/** A server that listens on both IPv4 and IPv6 is listed once. */
function byWorkspace(servers: Server[]): PortsByWorkspace {
  const all: PortsByWorkspace = {};
  for (const { workspaceId, port, process, argv } of [...servers].sort((a, b) => a.port - b.port)) {
    const own = all[workspaceId] ?? [];
    const command = asTitle([path.basename(argv[0] ?? ''), ...argv.slice(1)].join(' '));
    if (!own.some((other) => other.port === port)) all[workspaceId] = [...own, { port, pid: process.pid, command }];
  }
  return all;
}

export class Ports {
  readonly changed = new Emitter<PortsByWorkspace>();
  latest: PortsByWorkspace = {};
  /** For each window, a function that says whether it is visible. */
  private readonly windows = new Set<() => boolean>();
  private readonly schedule: Schedule;
  /** For each server's process, the function that stops waiting for its exit. */
  private readonly exitWatches = new Map<number, () => void>();

  constructor(
    private readonly scanner: Scanner,
    isAgentWorking: () => boolean,
  ) {
    this.schedule = new Schedule({
      scan: async () => void (await this.current()),
      expectsMore: async () => isAgentWorking() || scanner.hasStartingJob(),
    });
  }

  async current(): Promise<PortsByWorkspace> {
    await this.scanner.scan();
    this.followExits();
    const ports = byWorkspace(this.scanner.servers);
    if (isDeepStrictEqual(ports, this.latest)) return ports;
    this.latest = ports;
    this.changed.emit(ports);
    return ports;
  }

  async address(workspaceId: string, port: number): Promise<PortAddress> {
    await this.current();
    const { servers, listeners } = this.scanner;
    const [first, ...more] = servers.filter((server) => server.workspaceId === workspaceId && server.port === port);
    if (!first) throw new CodemuxError('not_found', `nothing in ${workspaceId} listens on port ${port} now`);
    const others = listeners.filter(({ id }) => ![first, ...more].some((own) => own.id === id));
    return addressOf([first, ...more], others);
  }

  /** Something has happened that may open or close a port. */
  wake(): void {
    if ([...this.windows].some((isVisible) => isVisible())) this.schedule.wake();
    else this.schedule.stop();
  }

  /** Returns the function to call when the window closes. */
  addWindow(isVisible: () => boolean): () => void {
    this.windows.add(isVisible);
    this.wake();
    return () => {
      this.windows.delete(isVisible);
      if (this.windows.size === 0) this.stop();
      else this.wake();
    };
  }

  stop(): void {
    this.windows.clear();
    this.schedule.stop();
    this.followExits();
  }

  /** A server in the background may end without any output. */
  private followExits(): void {
    const pids = new Set(this.windows.size > 0 ? this.scanner.servers.map(({ process }) => process.pid) : []);
    for (const [pid, cancel] of this.exitWatches) {
      if (pids.has(pid)) continue;
      cancel();
      this.exitWatches.delete(pid);
    }
    for (const pid of pids)
      if (!this.exitWatches.has(pid))
        this.exitWatches.set(
          pid,
          watchExit(pid, () => this.wake()),
        );
  }
}
