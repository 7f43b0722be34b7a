// The paired devices, and which of them are connected.

import type { Credentials } from '../../protocol/device';
import { CodemuxError } from '../../protocol/errors';
import type { Device } from '../../protocol/remote';
import { oneLine } from '../../protocol/text';
import { hashOf, newSecret } from '../server/http-guard';
import { newId } from '../system/ids';
import { Codes } from './codes';
import type { RemoteFile, SavedDevice } from './remote-file';

const MAX_NAME_CHARS = 60;

interface Line {
  deviceId: string;
  cut(): void;
}

export class Devices {
  readonly codes = new Codes();
  private readonly lines = new Set<Line>();

  constructor(private readonly file: RemoteFile) {}

  all(): Device[] {
    const connected = new Set([...this.lines].map(({ deviceId }) => deviceId));
    return this.saved.map(({ secret_sha256: _, ...device }) => ({ ...device, connected: connected.has(device.id) }));
  }

  /** The name that the user gave with the code outranks the one that the device gives itself. */
  pair(code: string, ownName: string): Credentials {
    const grant = this.codes.redeem(code);
    if (!grant) {
      throw new CodemuxError('refused', 'This code is wrong, used or expired. Get a new one with codemux remote pair.');
    }
    const { access } = grant;
    const [secret, now] = [newSecret(), Date.now()];
    const name = oneLine(grant.name ?? ownName, MAX_NAME_CHARS) || 'Device';
    const device = { id: newId('d'), name, access, secret_sha256: hashOf(secret), paired_at: now, last_seen_at: now };
    this.file.change({ devices: [...this.saved, device] });
    return { secret, access };
  }

  /** Hashes are compared, so the time that this takes says nothing of a secret. */
  bySecret(secret: string): SavedDevice | undefined {
    const hash = hashOf(secret);
    return this.saved.find(({ secret_sha256 }) => secret_sha256 === hash);
  }

  /** `cut` is called if the device is revoked. Gives back the function that says the line has closed. */
  connected(deviceId: string, cut: () => void): () => void {
    const line = { deviceId, cut };
    this.lines.add(line);
    this.seen(deviceId);
    return () => {
      this.lines.delete(line);
      this.seen(deviceId);
    };
  }

  named(idOrName: string): Device {
    const [device, ...others] = this.all().filter(({ id, name }) => id === idOrName || name === idOrName);
    if (!device) throw new CodemuxError('not_found', `no device is called "${idOrName}"; see codemux remote list`);
    if (others.length === 0) return device;
    const ids = [device, ...others].map(({ id }) => id).join(', ');
    throw new CodemuxError('ambiguous', `several devices are called "${idOrName}"; give one of ${ids}`);
  }

  revoke(devices: Device[]): Device[] {
    const ids = new Set(devices.map(({ id }) => id));
    this.file.changeEvenIfUnsaved({ devices: this.saved.filter(({ id }) => !ids.has(id)) });
    for (const line of this.lines) if (ids.has(line.deviceId)) line.cut();
    return devices.map((device) => ({ ...device, connected: false }));
  }

  private get saved(): SavedDevice[] {
    return this.file.current.devices;
  }

  private seen(deviceId: string): void {
    const devices = this.saved.map((each) => (each.id === deviceId ? { ...each, last_seen_at: Date.now() } : each));
    this.file.changeEvenIfUnsaved({ devices });
  }
}
