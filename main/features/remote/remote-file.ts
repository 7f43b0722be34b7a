// `remote.json`: whether devices are served, where, and who they are, with their keys.
import * as z from 'zod';
import { messageOf } from '../../../protocol/errors';
import { ACCESSES } from '../../../protocol/remote';
import { Emitter } from '../../system/emitter';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';
import { addressSchema, DEFAULT_ADDRESS } from './address';

const VERSION = 2;

const deviceFields = z.object({
  id: z.string(),
  name: z.string(),
  access: z.enum(ACCESSES),
  paired_at: z.number(),
  last_seen_at: z.number(),
});
/**
 * Version 1 of this file stored the hash of a secret that the device sent. That hash now serves as the key, and the
 * device derives the same key from its secret.
 */
const deviceSchema = z.union([
  deviceFields.extend({ key: z.string() }),
  deviceFields
    .extend({ secret_sha256: z.string() })
    .transform(({ secret_sha256, ...device }) => ({ ...device, key: secret_sha256 })),
]);
export type SavedDevice = z.infer<typeof deviceSchema>;

const schema = z.object({ on: z.boolean(), address: addressSchema, devices: z.array(deviceSchema) });
type Saved = z.infer<typeof schema>;

export class RemoteFile {
  readonly changed = new Emitter();
  current: Saved = { on: false, address: DEFAULT_ADDRESS, devices: [] };
  private readonly store: Store<Saved>;
  /** The error from reading the file, if any. A file that could not be read must not be overwritten. */
  private readonly fault: unknown;

  constructor(file: string, notices: Notices) {
    this.store = new Store(file, VERSION, schema, notices);
    try {
      this.current = this.store.load() ?? this.current;
    } catch (error) {
      this.fault = error;
      notices.add('error', messageOf(error));
    }
  }

  /** For changes that grant access. If the file cannot be saved, this throws and changes nothing. */
  change(changes: Partial<Saved>): void {
    if (this.fault) throw this.fault;
    this.store.save({ ...this.current, ...changes });
    this.changeEvenIfUnsaved(changes);
  }

  /** For changes that withdraw access, which a full disk must not prevent. */
  changeEvenIfUnsaved(changes: Partial<Saved>): void {
    this.current = { ...this.current, ...changes };
    if (!this.fault) this.store.keep(this.current);
    this.changed.emit();
  }
}
