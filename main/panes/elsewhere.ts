// Agents in other terminals, heard through hooks that were installed `--everywhere`.
import { MAX_BUS_ENTRIES } from '../../protocol/limits';
import type { BusEntry } from '../../protocol/status';
import type { Hook } from '../agents/adapter';
import type { Manifest, Manifests } from '../agents/manifests';
import { textAt } from '../agents/payload';
import { sessionOf } from '../agents/translator';
import { initialState } from '../status/state';
import { Tracker } from '../status/tracker';
import { type ProcessRef, refOf, seemsAlive } from '../system/processes';
import { entryFrom } from './bus';

const KEPT_AFTER_DEATH_MS = 60_000;
const KEPT_WITHOUT_PROCESS_MS = 7 * 24 * 3600_000;

interface Outsider {
  tracker: Tracker;
  process: ProcessRef | null;
  cwd: string | null;
  goesAt: number;
}

export class Elsewhere {
  /** By process, or by session where the process is unknown or shared. */
  private readonly outsiders = new Map<string, Outsider>();

  constructor(private readonly manifests: Manifests) {}

  hook(manifest: Manifest, hook: Hook): void {
    const at = Date.now();
    const process = hook.caller ? refOf(hook.caller.pid) : null;
    const name = process ? `${process.pid}-${process.started}` : sessionOf(manifest, hook);
    if (!name) return;
    const key = `${manifest.agent}:${name}`;
    const known = this.outsiders.get(key);
    if (!known) this.catchUp(at);
    if (!known && this.outsiders.size >= MAX_BUS_ENTRIES) return;
    const tracker = known?.tracker ?? new Tracker(initialState(at), this.manifests);
    tracker.tell(at, 'time passed', { type: 'tick' });
    const heard = tracker.hook(at, manifest.agent, hook);
    const cwd = textAt(hook.payload, 'cwd') ?? known?.cwd ?? null;
    if (heard && tracker.state.agent === null) this.outsiders.delete(key);
    else this.outsiders.set(key, { tracker, process, cwd, goesAt: process ? Infinity : at + KEPT_WITHOUT_PROCESS_MS });
  }

  entries(): BusEntry[] {
    this.catchUp(Date.now());
    return [...this.outsiders]
      .map(([key, { tracker, process, cwd }]) => ({
        ...entryFrom(tracker.state, key),
        title: tracker.sessionTitle('') ?? undefined,
        cwd: cwd ?? undefined,
        pid: process?.pid,
      }))
      .filter(({ agent }) => agent !== null);
  }

  /** Nothing is polled for them: time and death are noticed when somebody asks. */
  private catchUp(at: number): void {
    for (const [key, outsider] of this.outsiders) {
      const { tracker, process, goesAt } = outsider;
      if (process && !seemsAlive(process)) {
        tracker.tell(at, 'its process ended', { type: 'exited', expected: false });
        Object.assign(outsider, { process: null, goesAt: at + KEPT_AFTER_DEATH_MS });
      }
      if (at >= goesAt) this.outsiders.delete(key);
      else tracker.tell(at, 'time passed', { type: 'tick' });
    }
  }
}
