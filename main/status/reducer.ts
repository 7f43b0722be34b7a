// The one place where a status is decided: a pure function of a pane's state and one signal.

import { hinted, windingDown } from './hints';
import { admit, exited, sessionEnded, suspended } from './occupant';
import { reported } from './reports';
import { described, requestClosed, requestConfirmed, requestOpened } from './requests';
import { type Signal, type SignalOf, TRUST } from './signal';
import { monitorsOf, type PaneState } from './state';
import { addTask, stopMonitors } from './tasks';
import { tick } from './time';
import { activity, fail, said, settleIfDue, turnAborted, turnEnded, turnStarted } from './turn';
import { announced, conclude } from './verdict';

const look = (state: PaneState): PaneState =>
  state.result && !state.result.seen ? { ...state, result: { ...state.result, seen: true } } : state;

/** It raises no alert, since the user knows. A turn under way will ask for a look by itself. */
function markUnread(state: PaneState, at: number): PaneState {
  if (state.turn) return state;
  const { result: last } = state;
  const isKept = last?.outcome === 'finished' || last?.outcome === 'failed';
  const result = isKept ? last : { outcome: 'finished' as const, text: null, at, agent: state.agent };
  return announced({ ...state, result: { ...result, seen: false, marked: true } });
}

/** Forgets the silent turn and all that was believed of it, so that any new evidence starts afresh. */
const giveUp = (state: PaneState): PaneState => ({
  ...state,
  turn: null,
  silent: false,
  report: null,
  requests: [],
  tasks: monitorsOf(state),
});

function sessionStarted(asked: PaneState, { resumed }: SignalOf<'sessionStarted'>): PaneState {
  const before = { ...asked, requests: asked.requests.filter(({ key }) => key !== TRUST) };
  const state = before.session && resumed ? { ...before, session: { ...before.session, begun: true } } : before;
  if (state.turn) return state.report ? state : turnAborted(state);
  // Whoever typed their way from a result to a new session has moved on. A session that resumes by itself keeps it.
  const { result, lastKey } = state;
  if (!result || !lastKey || lastKey.at <= result.at) return state;
  return { ...state, result: { ...result, seen: true, text: resumed ? result.text : null } };
}

function keyed(state: PaneState, { key, at }: SignalOf<'keyed'>): PaneState {
  // Where no hook tells of prompts, Enter is the next prompt or command.
  const flagRefused = state.flagRefused && (key !== 'enter' || state.session !== null);
  return { ...(state.watched ? look(state) : state), lastKey: { key, at, toAgent: state.agent !== null }, flagRefused };
}

function apply(state: PaneState, signal: Signal): PaneState {
  switch (signal.type) {
    case 'arrived':
      return state;
    case 'sessionStarted':
      return sessionStarted(state, signal);
    case 'sessionEnded':
      return sessionEnded(state, signal);
    case 'exited':
      return exited(state, signal);
    case 'suspended':
      return suspended(state, signal);
    case 'turnStarted':
      return turnStarted(state, signal);
    case 'activity':
      return activity(state, signal);
    case 'said':
      return said(state, signal);
    case 'stumbled':
      return state.turn ? { ...state, turn: { ...state.turn, trouble: signal.cause } } : state;
    case 'windingDown':
      return windingDown(state, signal);
    case 'turnEnded':
      return turnEnded(state, signal);
    case 'turnAborted':
      return turnAborted(state);
    case 'turnFailed':
      return fail(state, signal.cause, signal.at);
    case 'described':
      return described(state, signal);
    case 'requestOpened':
      return requestOpened(state, signal);
    case 'requestConfirmed':
      return requestConfirmed(state, signal);
    case 'requestClosed':
      return requestClosed(state, signal);
    case 'askOpened':
      return { ...state, asks: [...state.asks, { id: signal.id, question: signal.question }] };
    case 'askClosed':
      // The agent was waiting, not silent.
      return { ...state, asks: state.asks.filter(({ id }) => id !== signal.id), heardAt: signal.at };
    case 'taskStarted':
      return addTask(state, signal.task, signal.at);
    case 'taskEnded':
      return { ...state, tasks: state.tasks.filter(({ id }) => id !== signal.id) };
    case 'reported':
      return reported(state, signal);
    case 'hinted':
      return hinted(state, signal);
    case 'keyed':
      return keyed(state, signal);
    case 'interruptPressed':
      return { ...state, interruptPressedAt: signal.at };
    case 'flagSet':
      if (state.flagRefused) return state;
      return { ...state, flag: { reason: signal.reason, since: state.flag?.since ?? signal.at } };
    case 'flagCleared':
      return { ...state, flag: null };
    case 'monitorsStopped':
      return stopMonitors(state);
    case 'watched':
      return { ...(signal.watched ? look(state) : state), watched: signal.watched };
    case 'looked':
      return look(state);
    case 'markedUnread':
      return markUnread(state, signal.at);
    case 'dismissed':
      return state.silent ? giveUp(state) : look(state);
    case 'slept':
      return { ...state, heardAt: state.silent ? state.heardAt : Math.min(signal.at, state.heardAt + signal.ms) };
    case 'tick':
      return tick(state, signal.at);
  }
}

/** Gives back the very same state for a signal whose speaker has no say in the pane. */
export function reduce(state: PaneState, signal: Signal): PaneState {
  const admitted = admit(state, signal);
  if (!admitted) return state;
  // A late word does not prove that work goes on, but it is enough to doubt a title that may be a dialog's.
  const lull = admitted.lull?.mayBeDialog ? null : admitted.lull;
  const heard = signal.from ? { ...admitted, heardAt: signal.at, silent: false, lull } : admitted;
  return conclude(settleIfDue(apply(heard, signal), signal.at), signal);
}
