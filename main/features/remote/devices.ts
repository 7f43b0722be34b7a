// The paired devices, and which of them are connected.

import { createHmac } from 'node:crypto';
import { type Paired, SIGNED } from '../../../protocol/device';
import { CodemuxError } from '../../../protocol/errors';
import type { Device } from '../../../protocol/remote';
import { oneLine } from '../../../protocol/text';
import { newId } from '../../system/ids';
import { hashOf, newSecret } from '../../system/rpc/http-guard';
import { Codes } from './codes';
import type { RemoteFile, SavedDevice } from './remote-file';

const MAX_NAME_CHARS = 60;

interface OpenConnection {
  deviceId: string;
  disconnect(): void;
}

export const sign = ({ key }: SavedDevice, text: string): Buffer =>
  createHmac('sha256', Buffer.from(key, 'hex')).update(text).digest();

export class Devices {
  readonly codes = new Codes(() => this.file.changed.emit());
  private readonly connections = new Set<OpenConnection>();

  constructor(private readonly file: RemoteFile) {}

  all(): Device[] {
    const connected = new Set([...this.connections].map(({ deviceId }) => deviceId));
    return this.saved.map(({ key: _, ...device }) => ({ ...device, connected: connected.has(device.id) }));
  }

  /** Pairs a device. A name that the user gave when creating the code takes precedence over the device's own name. */
  pair(code: string, ownName: string, replaces?: string): Paired {
    const grant = this.codes.redeem(code);
    if (!grant) {
      throw new CodemuxError('refused', 'This code is wrong, used or expired. Make a new one on your computer.');
    }
    const { access } = grant;
    const [key, now] = [newSecret(), Date.now()];
    const name = oneLine(grant.name ?? ownName, MAX_NAME_CHARS) || 'Device';
    const device = { id: newId('d'), name, access, key, paired_at: now, last_seen_at: now };
    const replaced = replaces ? this.signerOf(SIGNED.replacement(code), replaces) : undefined;
    this.file.change({ devices: [...this.saved.filter((each) => each !== replaced), device] });
    this.disconnectUnpaired();
    return { key, access };
  }

  byKeyId(keyId: string): SavedDevice | undefined {
    return this.signerOf(SIGNED.keyId, keyId);
  }

  /** `disconnect` is called if the device is revoked. Returns the function to call when the connection closes. */
  connected(deviceId: string, disconnect: () => void): () => void {
    const connection = { deviceId, disconnect };
    this.connections.add(connection);
    this.updateLastSeen(deviceId);
    return () => {
      this.connections.delete(connection);
      this.updateLastSeen(deviceId);
    };
  }

  named(idOrName: string): Device {
    const [device, ...others] = this.all().filter(({ id, name }) => id === idOrName || name === idOrName);
    if (!device)
      throw new CodemuxError('not_found', `no device is called "${idOrName}"`, { cli: 'see codemux remote list' });
    if (others.length === 0) return device;
    const ids = [device, ...others].map(({ id }) => id).join(', ');
    throw new CodemuxError('ambiguous', `several devices are called "${idOrName}"; give one of ${ids}`);
  }

  /** Revokes the devices, and also voids any unused pairing code, which they may have seen. */
  revoke(devices: Device[]): Device[] {
    this.codes.clear();
    const ids = new Set(devices.map(({ id }) => id));
    this.file.changeEvenIfUnsaved({ devices: this.saved.filter(({ id }) => !ids.has(id)) });
    this.disconnectUnpaired();
    return devices.map((device) => ({ ...device, connected: false }));
  }

  private get saved(): SavedDevice[] {
    return this.file.current.devices;
  }

  /**
   * Finds the device that signed the text. It compares hashes of the signatures, so that its timing reveals nothing
   * about a valid signature.
   */
  private signerOf(text: string, signature: string): SavedDevice | undefined {
    const hash = hashOf(signature);
    return this.saved.find((device) => hashOf(sign(device, text).toString('hex')) === hash);
  }

  private disconnectUnpaired(): void {
    for (const connection of this.connections)
      if (!this.saved.some(({ id }) => id === connection.deviceId)) connection.disconnect();
  }

  private updateLastSeen(deviceId: string): void {
    const devices = this.saved.map((each) => (each.id === deviceId ? { ...each, last_seen_at: Date.now() } : each));
    this.file.changeEvenIfUnsaved({ devices });
  }
}
