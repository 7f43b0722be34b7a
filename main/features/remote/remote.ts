// Starts and stops the server for phones and other browsers. Nothing listens until the user turns it on.
import { windowMessageOf } from '../../../protocol/errors';
import type { AddressChange, RemoteState } from '../../../protocol/remote';
import type { Emitter } from '../../system/emitter';
import type { Notices } from '../../system/notices';
import { Queue } from '../../system/queue';
import { type Address, changed, DEFAULT_ADDRESS, isInsecure, urlOf } from './address';
import { Devices } from './devices';
import { RemoteFile } from './remote-file';
import type { ServerParts } from './server';

export class Remote {
  readonly devices: Devices;
  readonly changed: Emitter;
  private readonly file: RemoteFile;
  private readonly changes = new Queue();
  private stopServing: (() => void) | null = null;
  private problem: string | null = null;

  constructor(
    file: string,
    private readonly notices: Notices,
    private readonly parts: Pick<ServerParts, 'distFolder' | 'connectAs'>,
  ) {
    this.file = new RemoteFile(file, notices);
    this.devices = new Devices(this.file);
    this.changed = this.file.changed;
  }

  /**
   * The address that the user named for the phone's page, while the page is being served. It is used in links that
   * leave this machine.
   */
  get publicUrl(): string | null {
    const { address } = this.file.current;
    return this.stopServing && (address.public_url || isInsecure(address)) ? urlOf(address) : null;
  }

  state(): RemoteState {
    const { on, address } = this.file.current;
    const { problem, devices } = this;
    const pairings = { unused_code: devices.codes.unused, devices: devices.all() };
    return { on, ...address, url: urlOf(address), insecure: isInsecure(address), problem, ...pairings };
  }

  /** Starts the server if it was on before the app restarted. Never rejects. */
  resume(): Promise<void> {
    return this.changes.run(() => this.serveAsSaved());
  }

  /** A change that fails leaves things as they were. */
  turnOn(change: AddressChange): Promise<RemoteState> {
    return this.changes.run(async () => {
      const before = this.file.current.address;
      const address = changed(before, change);
      if (address.bind !== before.bind || address.port !== before.port) this.stop();
      try {
        this.stopServing ??= await this.serve(address);
        this.file.change({ on: true, address });
      } catch (error) {
        this.stop();
        await this.serveAsSaved();
        throw error;
      }
      if (urlOf(address) !== urlOf(before)) this.devices.codes.clear();
      this.setProblem(null);
      return this.state();
    });
  }

  turnOff(): Promise<RemoteState> {
    return this.changes.run(async () => {
      const { address } = this.file.current;
      this.stop();
      // A plain HTTP address is not remembered, so the user must ask for it each time.
      const kept = isInsecure(address) ? { ...DEFAULT_ADDRESS, port: address.port } : address;
      this.file.changeEvenIfUnsaved({ on: false, address: kept });
      this.setProblem(null);
      return this.state();
    });
  }

  close(): Promise<void> {
    return this.changes.run(async () => this.stop());
  }

  private async serveAsSaved(): Promise<void> {
    const { on, address } = this.file.current;
    try {
      if (on) this.stopServing = await this.serve(address);
    } catch (error) {
      this.setProblem(`Paired devices cannot connect: ${windowMessageOf(error)}`);
    }
  }

  private async serve(address: Address): Promise<() => void> {
    // Most users never turn this on, so its libraries stay out of start-up.
    const { serveDevices } = await import('./server');
    return serveDevices(address, { ...this.parts, devices: this.devices, address: () => this.file.current.address });
  }

  private stop(): void {
    // Void the pairing code, or its link could lead to whoever takes the port next.
    this.devices.codes.clear();
    this.stopServing?.();
    this.stopServing = null;
  }

  private setProblem(problem: string | null): void {
    if (problem === this.problem) return;
    this.notices.dismiss(({ text }) => text === this.problem);
    if (problem) this.notices.add('error', problem);
    this.problem = problem;
    this.changed.emit();
  }
}
