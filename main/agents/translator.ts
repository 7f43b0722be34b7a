// Translates a hook into signals: first through the agent's manifest, then through its adapter.
import { oneLine } from '../../protocol/text';
import type { Signal, Source } from '../status/signal';
import { definitionOf } from './definitions';
import type { Hook, HookEvent, HookMeaning, Job } from './shared/adapter';
import { plainSignals } from './shared/events';
import type { Manifest } from './shared/manifest';
import { pathAt, textAt } from './shared/payload';

/** Enough for a pane's agent and the nested agents that it runs at one time. */
const ADAPTER_STATES_KEPT = 8;
const MAX_SESSION_CHARS = 200;

export interface Translation extends Pick<Source, 'session' | 'follows'> {
  /** The agent's own name for the event. */
  event: string;
  signals: Signal[];
  /** The agent's process, where that is known. */
  pid: number | null;
  /** A command's output. Inside a sandbox, `codemux monitor` can reach the app only by printing its request. */
  output: string | null;
  jobs: Job[];
  subagent: { id: string; transcript: string | null } | null;
}

export const eventOf = ({ fields }: Manifest, hook: Hook): string =>
  hook.event ?? textAt(hook.payload, ...fields.event) ?? '';

/** A session id becomes a key on the bus, which commands print and take as a target, so it must be one short line. */
const asSession = (id: string | null | undefined) => oneLine(id ?? '', MAX_SESSION_CHARS) || null;

export const sessionOf = ({ fields }: Manifest, hook: Hook): string | null =>
  asSession(textAt(hook.payload, ...fields.session));

/** The state of the adapter for each agent process that has sent hooks to a pane, least recently used first. */
export type AdapterStates = { agent: string; pid: number | null; state: unknown }[];

function runAdapter(agent: string, hook: HookEvent, states: AdapterStates) {
  const adapter = definitionOf(agent)?.adapter;
  const pid = hook.caller?.pid ?? null;
  const known = states.find((entry) => entry.agent === agent && entry.pid === pid);
  const before = known ? known.state : adapter?.initialState;
  const meaning = adapter?.read(hook, before);
  const state = meaning?.state ?? before;
  if (state === undefined) return { meaning, states };
  const others = states.filter((entry) => entry !== known);
  return { meaning, states: [...others, { agent, pid, state }].slice(-ADAPTER_STATES_KEPT) };
}

/** The translation is null for an event that means nothing. Such an event may still change the adapter's state. */
export function translate(
  manifest: Manifest,
  hook: Hook,
  before: AdapterStates = [],
): { translation: Translation | null; adapterStates: AdapterStates } {
  const { payload, caller } = hook;
  const event = eventOf(manifest, hook);
  const plain = { session: sessionOf(manifest, hook), signals: plainSignals(manifest, event, hook) };
  const adapted = runAdapter(manifest.agent, { ...hook, ...plain, event }, before);
  const meaning: HookMeaning = { ...plain, ...adapted.meaning };
  if (meaning.signals.length === 0) return { translation: null, adapterStates: adapted.states };
  const pid = meaning.pid ?? caller?.pid ?? null;
  const subagent = textAt(payload, ...manifest.fields.subagent);
  const transcript = pathAt(payload, ...manifest.fields.transcript);
  const session = asSession(meaning.session);
  const sessionDetails = {
    instance: pid ? String(pid) : null,
    headless: meaning.headless ?? caller?.headless ?? false,
    transcript: subagent ? null : transcript,
  };
  const translation = {
    event,
    signals: meaning.signals,
    session: session ? { id: session, ...sessionDetails } : undefined,
    follows: asSession(meaning.follows) ?? undefined,
    pid,
    output: textAt(payload, ...manifest.fields.output),
    subagent: subagent ? { id: subagent, transcript } : null,
    jobs: meaning.jobs ?? [],
  };
  return { translation, adapterStates: adapted.states };
}
