// From a hook to what it means: first by the agent's manifest, then by its adapter.
import { oneLine } from '../../protocol/text';
import type { Signal, Source } from '../status/signal';
import { definitionOf } from './definitions';
import type { Hook, HookEvent, HookMeaning, Job } from './shared/adapter';
import { plainSignals } from './shared/events';
import type { Manifest } from './shared/manifest';
import { pathAt, textAt } from './shared/payload';

/** An agent, and the few that it runs at one time. */
const READERS_KEPT = 8;
const MAX_SESSION_CHARS = 200;

export interface Translation extends Pick<Source, 'session' | 'follows'> {
  /** The agent's own name for the event. */
  event: string;
  signals: Signal[];
  /** The agent's process, where that is known. */
  pid: number | null;
  /** What a command printed, which is how `codemux monitor` gets out of a sandbox. */
  output: string | null;
  jobs: Job[];
  subagent: { id: string; transcript: string | null } | null;
}

export const eventOf = ({ fields }: Manifest, hook: Hook): string =>
  hook.event ?? textAt(hook.payload, ...fields.event) ?? '';

/** It becomes a key on the bus, which is printed, and given back as a target. */
const asSession = (id: string | null | undefined) => oneLine(id ?? '', MAX_SESSION_CHARS) || null;

export const sessionOf = ({ fields }: Manifest, hook: Hook): string | null =>
  asSession(textAt(hook.payload, ...fields.session));

/** One for each pane, as adapters remember. */
export class Translator {
  private readonly readers = new Map<string, (heard: HookEvent) => HookMeaning>();

  /** Null for an event that means nothing. */
  translate(manifest: Manifest, hook: Hook): Translation | null {
    const { payload, caller } = hook;
    const event = eventOf(manifest, hook);
    const plain = { session: sessionOf(manifest, hook), signals: plainSignals(manifest, event, hook) };
    const reading: HookMeaning = {
      ...plain,
      ...this.readerFor(manifest.agent, caller?.pid)?.({ ...hook, ...plain, event }),
    };
    if (reading.signals.length === 0) return null;
    const pid = reading.pid ?? caller?.pid ?? null;
    const subagent = textAt(payload, ...manifest.fields.subagent);
    const transcript = pathAt(payload, ...manifest.fields.transcript);
    const session = asSession(reading.session);
    const claim = {
      instance: pid ? String(pid) : null,
      headless: reading.headless ?? caller?.headless ?? false,
      transcript: subagent ? null : transcript,
    };
    return {
      event,
      signals: reading.signals,
      session: session ? { id: session, ...claim } : undefined,
      follows: asSession(reading.follows) ?? undefined,
      pid,
      output: textAt(payload, ...manifest.fields.output),
      subagent: subagent ? { id: subagent, transcript } : null,
      jobs: reading.jobs ?? [],
    };
  }

  forget(): void {
    this.readers.clear();
  }

  private readerFor(agent: string, pid: number | undefined) {
    const key = `${agent} ${pid}`;
    const reader = this.readers.get(key) ?? definitionOf(agent)?.adapter?.listen();
    this.readers.delete(key);
    if (reader) this.readers.set(key, reader);
    for (const unused of [...this.readers.keys()].slice(0, -READERS_KEPT)) this.readers.delete(unused);
    return reader;
  }
}
