// The bus on disk. Whoever changes a record also derives state.json again, so it is right with the app closed too.
import path from 'node:path';
import { asUnknown, busOf, effective, type Named, seconds } from '../../protocol/bus';
import type { BusEntry } from '../../protocol/status';
import { VERSION } from '../../protocol/version';
import { readIfPresent, writeAtomically } from '../system/files';
import { ensurePrivateFolder, type HomePaths } from '../system/home';
import { seemsAlive } from '../system/processes';
import { withLock } from './lock';
import { type BusRecord, Records, refuseIfNewer } from './records';

const KEPT_AFTER_DEATH_S = 60;
const KEPT_WITHOUT_PROCESS_S = 7 * 24 * 3600;
const CROOK_ENGINE = 1;

const isLive = ({ status }: BusEntry) => ['working', 'permission', 'monitoring'].includes(status);

export const hasDied = ({ process }: BusRecord): boolean => !!process && !seemsAlive(process);

/** What is left of an entry whose process has gone. */
export function afterDeath(entry: BusEntry): BusEntry {
  if (entry.status === 'monitoring')
    return { ...entry, status: entry.state === 'done' ? 'review' : 'idle', detail: undefined };
  if (!isLive(entry)) return entry;
  const detail = `${entry.agent} exited in the middle of the turn`;
  return { ...entry, state: 'error', status: 'error', detail, stale_after: undefined };
}

export function isOver(record: BusRecord, now: number): boolean {
  const age = seconds(now) - record.entry.updated_at;
  return record.process ? age >= KEPT_AFTER_DEATH_S && hasDied(record) : age >= KEPT_WITHOUT_PROCESS_S;
}

/** An agent that speaks for itself is not also shown as herdr sees it. */
function withoutTwins(records: BusRecord[], panes: BusEntry[]): BusRecord[] {
  const own = records.filter(({ mirror }) => !mirror);
  const sessions = new Set([...panes, ...own.map(({ entry }) => entry)].map(({ key }) => key));
  const places = new Set(own.filter((record) => !hasDied(record)).flatMap(({ herdr_pane }) => herdr_pane ?? []));
  return records.filter(
    ({ mirror, herdr_pane = '' }) => !mirror || !(sessions.has(mirror.session ?? '') || places.has(herdr_pane)),
  );
}

export class BusFolder {
  readonly records: Records;

  constructor(readonly paths: HomePaths) {
    this.records = new Records(paths.bus);
  }

  /** The panes as the app last wrote them. With the app gone, nothing that was live is presented as current. */
  panes(): { entries: Named[]; appRuns: boolean } {
    const { app, panes } = this.records.snapshot();
    const appRuns = !!app && seemsAlive(app);
    const lastWord = (entry: Named) =>
      isLive(entry) ? { ...asUnknown(entry), detail: undefined, stale_after: undefined } : entry;
    return { entries: appRuns ? panes : panes.map(lastWord), appRuns };
  }

  /** As stored, and without the staleness rule. */
  outside(panes: BusEntry[], now: number): BusEntry[] {
    const records = [...this.records.all().values()].filter((record) => !isOver(record, now));
    const entries = withoutTwins(records, panes).map((record) =>
      hasDied(record) ? afterDeath(record.entry) : record.entry,
    );
    // A session that is resumed has a second process, while the first one's entry may still be there.
    const byKey = new Map(entries.sort((a, b) => a.updated_at - b.updated_at).map((entry) => [entry.key, entry]));
    return [...byKey.values()];
  }

  /** Every pane and every agent outside, as they stand now. */
  entries(now = Date.now(), panes = this.panes().entries): Named[] {
    return [...panes, ...this.outside(panes, now)].map((entry) => effective(entry, now));
  }

  /** Changes records, with no other writer in between, and brings state.json into line. */
  async update<Result>(change: (records: Records) => Result): Promise<Result> {
    for (const folder of [this.paths.home, this.paths.bus]) ensurePrivateFolder(folder);
    return withLock(path.join(this.paths.bus, '.lock'), () => {
      refuseIfNewer(this.paths.state);
      const result = change(this.records);
      const now = Date.now();
      for (const [name, record] of this.records.all()) if (isOver(record, now)) this.records.remove(name);
      this.derive(now);
      return result;
    });
  }

  private derive(now: number): void {
    const panes = this.panes().entries;
    const { version, updated_at, sessions } = busOf([...panes, ...this.outside(panes, now)], now);
    // To crook, an entry without an agent would spoil the whole file.
    const listed = `"sessions":${JSON.stringify(sessions.map((entry) => ({ ...entry, agent: entry.agent ?? 'shell' })))}}\n`;
    if (readIfPresent(this.paths.state)?.endsWith(listed)) return;
    const head = JSON.stringify({ version, crook: { version: VERSION, engine: CROOK_ENGINE }, updated_at });
    writeAtomically(this.paths.state, `${head.slice(0, -1)},${listed}`, 0o600, { durable: false });
  }
}
