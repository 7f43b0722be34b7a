// The closed panes, tabs and workspaces: one file each, so that a long list does not slow saving the layout.
// A record is written before its item leaves the layout, and removed after the item is back, so a crash loses neither.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import type { ClosedChange } from '../../../protocol/closed';
import { messageOf } from '../../../protocol/errors';
import { Emitter } from '../../system/emitter';
import { ensurePrivateFolder } from '../../system/home';
import type { Notices } from '../../system/notices';
import { Queue } from '../../system/queue';
import { Store } from '../../system/store';
import { workspaceIdOf } from '../layout';
import { CLOSED_VERSION, type Closed, closedSchema } from './records';
import { RetentionClock } from './retention-clock';

const RECORD_FILE = /^(w\d+(?:-[pt]\d+)?)\.json(?:\.bak)?$/;

export class ClosedStore {
  readonly changed = new Emitter<ClosedChange>();
  readonly clock: RetentionClock;
  /** Has an entry for every record's file, also for a file that cannot be read. */
  private readonly stores = new Map<string, Store<Closed>>();
  private readonly records = new Map<string, Closed>();
  private readonly queues = new Map<string, Queue>();
  private lastSerial = 0;

  constructor(
    private readonly folder: string,
    private readonly notices: Notices,
  ) {
    for (const id of this.storedIds()) {
      const record = this.storeOf(id).loadIfReadable();
      if (record) this.records.set(id, record);
    }
    const [latest] = this.all();
    this.lastSerial = latest?.serial ?? 0;
    this.clock = new RetentionClock(path.join(folder, 'clock.json'), notices, latest?.clock ?? 0);
  }

  /** The most recently closed comes first. */
  all(): Closed[] {
    return [...this.records.values()].sort((a, b) => b.serial - a.serial);
  }

  /** The closed panes and tabs of a workspace. */
  within(workspaceId: string): Closed[] {
    return [...this.records.values()].filter(({ id }) => id.startsWith(`${workspaceId}:`));
  }

  get count(): number {
    return this.records.size;
  }

  find(id: string): Closed | undefined {
    return this.records.get(id);
  }

  ids(): string[] {
    return [...this.stores.keys()];
  }

  /** The fields that say when a record was made. */
  stamp(): Pick<Closed, 'serial' | 'closed_at' | 'clock'> {
    return { serial: ++this.lastSerial, closed_at: Date.now(), clock: this.clock.read() };
  }

  /** Closing must go on working when the disk is full, so a record that cannot be saved now is saved later. */
  add(record: Closed): void {
    this.put(record);
    const { id, kind, title } = record;
    this.changed.emit({ count: this.count, added: { id, kind, title } });
  }

  /** Throws, and changes nothing, if the record cannot be saved. */
  update(record: Closed): void {
    this.storeOf(record.id).save(record);
    this.updateEvenIfUnsaved(record);
  }

  updateEvenIfUnsaved(record: Closed): void {
    this.put(record);
    this.changed.emit({ count: this.count });
  }

  remove(id: string): void {
    this.storeOf(id).remove();
    this.stores.delete(id);
    this.records.delete(id);
    this.changed.emit({ count: this.count, removed: id });
  }

  /**
   * Runs `job` after the earlier jobs for the same workspace, so that removing, reopening and deleting never overlap.
   * Other workspaces do not wait.
   */
  async withLock<Outcome>(id: string, job: () => Promise<Outcome>): Promise<Outcome> {
    const workspaceId = workspaceIdOf(id);
    const queue = this.queues.get(workspaceId) ?? new Queue();
    this.queues.set(workspaceId, queue);
    const outcome = queue.run(job);
    const { idle } = queue;
    void idle.then(() => queue.idle === idle && this.queues.delete(workspaceId));
    return outcome;
  }

  private put(record: Closed): void {
    this.storeOf(record.id).keep(record);
    this.records.set(record.id, record);
  }

  private storedIds(): Set<string> {
    try {
      ensurePrivateFolder(this.folder);
      return new Set(readdirSync(this.folder).flatMap((name) => name.match(RECORD_FILE)?.[1]?.replace('-', ':') ?? []));
    } catch (error) {
      this.notices.add('error', `Could not open ${this.folder}: ${messageOf(error)}`);
      return new Set();
    }
  }

  private storeOf(id: string): Store<Closed> {
    const file = path.join(this.folder, `${id.replace(':', '-')}.json`);
    const store = this.stores.get(id) ?? new Store(file, CLOSED_VERSION, closedSchema, this.notices);
    this.stores.set(id, store);
    return store;
  }
}
