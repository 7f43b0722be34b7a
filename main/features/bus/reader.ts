// Reads the bus from its files, for the command line. It works whether or not the app is running.
import { busOf, type NamedEntry, NOT_WORKING, pickTarget, withoutNames } from '../../../protocol/bus';
import { parseCaller } from '../../../protocol/caller';
import { CodemuxError } from '../../../protocol/errors';
import type { Params, Result } from '../../../protocol/methods';
import type { Bus, BusEntry } from '../../../protocol/status';
import type { Manifests } from '../../agents/manifests';
import { until, waitLimits } from '../../panes/wait';
import { Emitter } from '../../system/emitter';
import type { BusFolder } from './folder';
import { followBus } from './follow';
import { afterSeen, markSeen } from './reports';

type Targeted = { target?: string; caller?: string };

const isSame = (a: BusEntry, b: BusEntry) => (a.pane_id ? a.pane_id === b.pane_id : !b.pane_id && a.key === b.key);

export class BusReader {
  constructor(
    private readonly folder: BusFolder,
    private readonly manifests: Manifests,
  ) {}

  async list(): Promise<Bus> {
    await this.folder.refresh();
    return busOf(this.folder.entries(), Date.now());
  }

  get(request: Targeted): BusEntry {
    this.folder.followClock();
    return withoutNames(this.pick(request));
  }

  /**
   * Calls `onChange` at once and after each change, with the whole bus or, given a target, with that target's entry.
   * This method never returns.
   */
  async watch(target: string | undefined, onChange: (data: object) => void): Promise<void> {
    const subject = target === undefined ? null : this.pick({ target });
    let last = '';
    const report = () => {
      const bus = busOf(this.folder.entries(), Date.now());
      const data = subject
        ? (this.find(subject) ?? { key: subject.key, pane_id: subject.pane_id, state: 'gone' })
        : bus;
      const text = JSON.stringify(subject ? data : bus.sessions);
      if (text !== last) onChange(data);
      last = text;
      return undefined;
    };
    await this.until(report, undefined, () => '');
  }

  wait({ until: given, any, timeout_ms, ...targeted }: Params<'status.wait'>): Promise<BusEntry> {
    const wanted = given ?? NOT_WORKING;
    if (any) {
      const first = () =>
        busOf(this.folder.entries(), Date.now()).sessions.find(({ status }) => wanted.includes(status));
      return this.until(first, timeout_ms, () => `no agent is in ${wanted.join(' or ')}`);
    }
    const subject = this.pick(targeted);
    const name = subject.pane_id ?? subject.key;
    const check = () => {
      const entry = this.find(subject);
      if (!entry) throw new CodemuxError('agent_not_running', `${name} went while you waited`);
      // The app is closed but the pane's agent is still running, so keep waiting: a restarted app reports how the turn
      // ended.
      const isUnobserved = !given && entry.pane_id && entry.status === 'unknown' && !this.folder.panes().appRuns;
      return wanted.includes(entry.status) && !isUnobserved && entry;
    };
    return this.until(check, timeout_ms, () => `${name} is still ${this.find(subject)?.status}`);
  }

  /** Marks results as seen. For panes, the app applies the mark when it next starts. */
  seen({ all, ...targeted }: Params<'status.seen'>): Promise<Result<'status.seen'>> {
    const shown = all ? this.folder.entries() : [this.pick(targeted)];
    return this.folder.update((records) => {
      const snapshot = records.snapshot();
      const marked = shown.flatMap((entry) => (entry.pane_id && afterSeen({ ...entry, pane_id: entry.pane_id })) || []);
      const pane_ids = marked.map(({ pane_id }) => pane_id);
      const panes = snapshot.panes.map((pane) => ({ ...pane, ...marked.find((entry) => isSame(entry, pane)) }));
      if (marked.length > 0) records.putSnapshot({ ...snapshot, panes, seen: [...snapshot.seen, ...pane_ids] });
      return {
        pane_ids,
        keys: markSeen(
          records,
          shown.filter(({ pane_id }) => !pane_id),
        ),
      };
    });
  }

  private pick({ target, caller }: Targeted): NamedEntry {
    const name = target ?? parseCaller(caller).terminalId;
    if (!name)
      throw new CodemuxError('not_found', 'this is not a Codemux pane, so name the agent you mean; see codemux status');
    return pickTarget(name, this.folder.entries(), (kind) => this.manifests.kindOf(kind));
  }

  private find(subject: BusEntry): BusEntry | undefined {
    const found = this.folder.entries().find((entry) => isSame(subject, entry));
    return found && withoutNames(found);
  }

  private until<Found>(
    check: () => Found | undefined | false,
    timeoutMs: number | undefined,
    describe: () => string,
  ): Promise<Found> {
    const changed = new Emitter();
    const stop = followBus(this.folder.paths, () => {
      this.folder.followClock();
      changed.emit();
    });
    return until(changed, check, waitLimits(new AbortController().signal, timeoutMs), describe).finally(stop);
  }
}
