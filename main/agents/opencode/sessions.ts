// One OpenCode process runs many sessions, and its turn lasts while any of them is busy. Both major versions share this.
import { asTitle } from '../../../protocol/text';
import type { Signal } from '../../status/signal';
import { ADAPTER_IDS_KEPT } from '../shared/adapter';

const WORKS: Signal = { type: 'activity', begins: true };
export const ABORTED: Signal = { type: 'turnAborted' };
const FINISHED: Signal = { type: 'turnEnded', message: null, tasks: null };

export interface OpenCodeState {
  childSessions: string[];
  /** The latest status of each session, least recently changed first. */
  statuses: { session: string; status: string }[];
  /** The top-level session that was last prompted, which is the one to resume. */
  root: string | null;
  /** A prompt on which work has not begun yet. Its title is null if the agent prompted itself. */
  prompt: { title: string | null; text?: string } | null;
  /** The signal that will end the turn, unless more work follows. */
  ending: Signal | null;
  /** Kilo's scheduled wake-ups, shown as one monitor. */
  wakeup: { id: string; pending: number } | null;
  /** A wake-up has just fired, so the next prompt is not the user's. */
  isWaking: boolean;
}

/** The signals for one event, and the fields of the state that the event changes. */
export type Step = { signals: Signal[] } & Partial<OpenCodeState>;

export const NOTHING: Step = { signals: [] };

export const isBusy = (statuses: OpenCodeState['statuses']) => statuses.some(({ status }) => status !== 'idle');

export const promptOf = (text: string | null): OpenCodeState['prompt'] =>
  text === null ? { title: null } : { title: asTitle(text), text };

export function rootWorks({ prompt, root }: OpenCodeState, session: string): Step {
  if (!prompt && root) return { signals: [WORKS], ending: null };
  const started: Signal = { type: 'turnStarted', prompt: prompt?.title ?? null, text: prompt?.text };
  return { signals: [started], ending: null, prompt: null, root: session };
}

export function statusChanged(state: OpenCodeState, session: string, status: string): Step {
  const before = state.statuses.find((known) => known.session === session)?.status;
  const others = state.statuses.filter((known) => known.session !== session);
  const statuses = [...others, { session, status }].slice(-ADAPTER_IDS_KEPT);
  const isChild = state.childSessions.includes(session);
  if (status !== 'idle') return { ...(isChild ? { signals: [WORKS] } : rootWorks(state, session)), statuses };
  if (before === 'idle') return NOTHING;
  // OpenCode sends no error when it is interrupted while it waits to retry.
  const ending = state.ending ?? (before === 'retry' || before === 'offline' ? ABORTED : null);
  const closed: Signal = { type: 'requestClosed', scope: session, key: null };
  if (isBusy(statuses)) return { signals: [closed], statuses, ending };
  // A session that was never seen busy may have begun before Codemux started, or may have done nothing.
  const rootEnding: Signal = before ? FINISHED : { type: 'agentIdle' };
  return { signals: [closed, ending ?? (isChild ? { type: 'parentMayWake' } : rootEnding)], statuses, ending: null };
}
