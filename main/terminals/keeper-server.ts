// What the process of every keeper has: its socket and marker, its periodic maintenance and its shutdown.
// A keeper is started as `SCRIPT HOME BUILD`.
import { chmodSync, existsSync, type FSWatcher, rmSync, watch, writeFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { ensurePrivateFolder, type HomePaths, homePaths } from '../system/home';
import { type KeeperIdentity, type KeeperKind, keeperFiles } from './wire';

const MAINTENANCE_MS = 1000;
/** How long to wait for the app that started this keeper, which may have died since. */
const FIRST_CONNECTION_MS = 20_000;
const HAS_SOCKET_FILE = process.platform !== 'win32';

/** What the server needs from the terminals or the chats that it serves. */
interface Served {
  readonly isUnneeded: boolean;
  readonly hasNoConnections: boolean;
  readonly hasUnsaved?: boolean;
  saveOverdue?(): void;
  accept(socket: net.Socket): void;
  end(options: { save: boolean }): Promise<unknown>;
  disconnect(): void;
}

export class KeeperServer {
  readonly paths: HomePaths;
  readonly files: ReturnType<typeof keeperFiles>;
  private readonly identity: KeeperIdentity;
  private server: net.Server | undefined;
  private watchers: FSWatcher[] = [];
  private isMaintenanceScheduled = false;
  private isShuttingDown = false;
  private wasUnreachable = false;

  /** `served` is not called before `start`. */
  constructor(
    kind: KeeperKind,
    protocol: number,
    private readonly served: () => Served,
  ) {
    const [home, build] = process.argv.slice(2);
    if (!home || !build) throw new Error(`Usage: ${kind}.cjs HOME BUILD`);
    this.paths = homePaths(home);
    this.identity = { kind, protocol, build, pid: process.pid };
    this.files = keeperFiles(this.paths, this.identity);
  }

  /** The socket opens once `prepared` has resolved. */
  start(prepared?: Promise<unknown>): void {
    void Promise.resolve(prepared).then(() => this.startListening());
    this.scheduleMaintenance();
    setTimeout(this.exitIfUnneeded, FIRST_CONNECTION_MS);
    for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.on(signal, () => this.shutDown());
    process.on('exit', () => this.stopListening());
    // A fault in one terminal or chat, or a log on a full disk, must not crash the keeper and end every agent.
    process.on('uncaughtException', (error) => console.error(new Date().toISOString(), error));
    process.stderr.on('error', () => {});
  }

  readonly exitIfUnneeded = (): void => {
    if (this.served().isUnneeded && !this.isShuttingDown) process.exit(0);
  };

  readonly scheduleMaintenance = (): void => {
    if (!this.isMaintenanceScheduled) setTimeout(() => this.runMaintenance(), MAINTENANCE_MS);
    this.isMaintenanceScheduled = true;
  };

  private unwatch(): void {
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }

  /** Watches the marker and the socket, so that an idle keeper need not poll. Not on Windows, where a watch locks its folder. */
  private watchOwnFiles(): void {
    if (process.platform === 'win32') return;
    const fallBackToPolling = () => {
      this.unwatch();
      this.scheduleMaintenance();
    };
    try {
      for (const folder of new Set([this.paths.home, this.paths.run, path.dirname(this.files.socket)]))
        this.watchers.push(watch(folder, this.scheduleMaintenance).on('error', fallBackToPolling));
    } catch {
      fallBackToPolling();
    }
  }

  private stopListening(): void {
    this.unwatch();
    this.server?.close();
    rmSync(this.files.marker, { force: true });
    if (HAS_SOCKET_FILE) rmSync(this.files.socket, { force: true });
  }

  private startListening(): void {
    this.stopListening();
    ensurePrivateFolder(this.paths.run);
    // Called again, because it also creates the socket's folder if that was deleted.
    const { socket, marker } = keeperFiles(this.paths, this.identity);
    this.watchOwnFiles();
    this.server = net.createServer((connection) => this.served().accept(connection));
    this.server.listen(socket, () => {
      if (HAS_SOCKET_FILE) chmodSync(socket, 0o600);
      writeFileSync(marker, '', { mode: 0o600 });
    });
  }

  private async shutDown(): Promise<void> {
    if (this.isShuttingDown) return;
    this.isShuttingDown = true;
    const ended = this.served().end({ save: existsSync(this.paths.home) });
    this.stopListening();
    this.served().disconnect();
    await ended;
    process.exit(0);
  }

  private runMaintenance(): void {
    const { files } = this;
    const served = this.served();
    this.isMaintenanceScheduled = false;
    if (this.isShuttingDown) return;
    if (!existsSync(this.paths.home)) {
      // The home was deleted. A connected app can still use the keeper, but once it disconnects nothing can reach it.
      if (served.hasNoConnections) void this.shutDown();
      else this.scheduleMaintenance();
      return;
    }
    // Cleaners of /tmp remove old sockets. Recreate them only on the second check, in case the whole home is being deleted.
    const isUnreachable = !existsSync(files.marker) || (HAS_SOCKET_FILE && !existsSync(files.socket));
    if (isUnreachable || served.hasUnsaved || this.watchers.length === 0) this.scheduleMaintenance();
    if (isUnreachable && this.wasUnreachable) this.startListening();
    else if (!isUnreachable) served.saveOverdue?.();
    this.wasUnreachable = isUnreachable;
  }
}
