// The one place where a status is decided: a pure function of a pane's state and one signal.

import { handleTurnAfterStop } from './after-stop';
import { updateStatus } from './describe';
import { followFirstPrompt, promptHeld } from './first-prompt';
import { trackHearing } from './hearing';
import { attemptFailed, hinted, interruptPressed } from './hints';
import { changeLimit, limitReported, limitReset, waitsForReset } from './limit';
import { eventsMissed, restarted } from './live';
import { acceptSource, exited, sessionEnded, suspended } from './occupant';
import { reported } from './reports';
import { described, requestClosed, requestConfirmed, requestOpened } from './requests';
import { type SignalOf, type TimedSignal, TRUST } from './signal';
import { lastResult, monitorsOf, type PaneState } from './state';
import { addTask, stopMonitors } from './tasks';
import { clockSet, tick } from './time';
import {
  activity,
  awaitParent,
  completeTurnIfDue,
  end,
  fail,
  finished,
  said,
  turnAborted,
  turnEnded,
  turnStarted,
} from './turn';

function seeResult(state: PaneState): PaneState {
  const last = lastResult(state);
  if (!last || last.seen) return state;
  const result = { ...last, seen: true };
  const afterStop = state.afterStop?.phase === 'expecting' ? { ...state.afterStop, result } : state.afterStop;
  return { ...state, result: state.result && result, afterStop };
}

const look = (state: PaneState): PaneState => seeResult(state.markedUnread ? { ...state, markedUnread: false } : state);

/** Forgets the silent turn with its requests and subagents, so that any new evidence starts afresh. */
const forgetSilentTurn = (state: PaneState): PaneState => ({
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
  // A user who has typed their way to a new session has seen the last result. A session that resumes by itself keeps it
  // unseen.
  const { result, lastKey } = state;
  if (!result || !lastKey || lastKey.at <= result.endedAt) return state;
  return { ...state, result: { ...result, seen: true, text: resumed ? result.text : null } };
}

function keyed(state: PaneState, { key, at }: SignalOf<'keyed'>): PaneState {
  // Without a session no hook reports prompts, so Enter counts as the user's next prompt or command.
  const flagRefused = state.flagRefused && (key !== 'enter' || state.session !== null);
  return { ...state, lastKey: { key, at, toAgent: state.agent !== null }, flagRefused };
}

function apply(state: PaneState, signal: TimedSignal): PaneState {
  switch (signal.type) {
    case 'arrived':
    case 'hooksChecked':
    case 'promptTaken':
    case 'promptGiven':
    case 'promptNotGiven':
    case 'startStalled':
    case 'promptDropped':
      return state;
    case 'promptHeld':
      return promptHeld(state, signal);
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
    case 'attemptFailed':
      if (waitsForReset(signal)) return limitReported(fail(state, signal.cause, signal.at), signal.limit, signal.at);
      return attemptFailed(state, signal);
    case 'parentMayWake':
      return awaitParent(state, signal.at, signal.interrupted);
    case 'agentIdle':
      return state.turn ? end(state, state.turn.ending ?? finished(state, null)) : state;
    case 'turnEnded':
      return turnEnded(state, signal);
    case 'turnAborted':
      // An interrupt also ends the agent's wait for a usage limit to reset.
      return changeLimit(turnAborted(state), { agentContinues: false });
    case 'turnFailed':
      return limitReported(fail(state, signal.cause, signal.at), signal.limit, signal.at);
    case 'limitReported':
      return limitReported(state, signal.limit, signal.at);
    case 'limitReset':
      return limitReset(state, signal);
    case 'agentStoppedWaiting':
      return changeLimit(state, { agentContinues: false });
    case 'continuationSet':
      return changeLimit(state, { continuation: signal.continuation });
    case 'described':
      return described(state, signal);
    case 'requestOpened':
      return requestOpened(state, signal);
    case 'requestConfirmed':
      return requestConfirmed(state, signal);
    case 'requestClosed':
      return requestClosed(state, signal);
    case 'askOpened':
      // After a restart of the app, the command asks its question again.
      if (state.asks.some(({ id }) => id === signal.id)) return state;
      return { ...state, asks: [...state.asks, { id: signal.id, question: signal.question }] };
    case 'askClosed':
      // The time that the agent spent waiting for the answer does not count as silence.
      return { ...state, asks: state.asks.filter(({ id }) => id !== signal.id), heardAt: signal.at };
    case 'taskStarted':
      return addTask(state, signal.task, signal.at);
    case 'taskEnded':
      // A task that may only have gone idle, such as a member of an agent team, stays listed, so that the turn waits
      // for the leading agent to wake.
      return { ...state, tasks: state.tasks.filter(({ id, mayBeIdle }) => id !== signal.id || mayBeIdle) };
    case 'reported':
      return reported(state, signal);
    case 'hinted':
      return hinted(state, signal);
    case 'keyed':
      return keyed(state, signal);
    case 'interruptPressed':
      return interruptPressed(state, signal.at);
    case 'stalled':
      return { ...state, stall: signal.stall };
    case 'restarted':
      return restarted(state);
    case 'eventsMissed':
      return eventsMissed(state, signal);
    case 'scriptChanged':
      return { ...state, script: signal.script, result: signal.script && !state.agent ? null : state.result };
    case 'flagSet':
      if (state.flagRefused) return state;
      return { ...state, flag: { reason: signal.reason, since: state.flag?.since ?? signal.at } };
    case 'flagCleared':
      return { ...state, flag: null };
    case 'monitorsStopped':
      return stopMonitors(state);
    case 'watched':
      return { ...state, watched: signal.watched };
    case 'looked':
      return look(state);
    case 'returned':
      return seeResult(state);
    case 'markedUnread':
      return { ...state, markedUnread: true };
    case 'dismissed':
      return look(state.silent ? forgetSilentTurn(state) : state);
    case 'slept':
      return { ...state, heardAt: state.silent ? state.heardAt : Math.min(signal.at, state.heardAt + signal.ms) };
    case 'clockSet':
      return clockSet(state, signal);
    case 'tick':
      return tick(state, signal.at);
  }
}

/** Returns the same object if the signal's source is ignored in this pane. */
export function reduce(state: PaneState, signal: TimedSignal): PaneState {
  const accepted = acceptSource(state, signal);
  if (!accepted) return state;
  // An event from the agent may be late, so it does not prove that work goes on. It cancels a hinted end of the turn
  // only if the title behind that hint may have meant an open dialog instead.
  const hintedEnd = accepted.hintedEnd?.mayBeDialog ? null : accepted.hintedEnd;
  const heard = signal.from ? { ...accepted, heardAt: signal.at, silent: false, hintedEnd } : accepted;
  const applied = completeTurnIfDue(apply(trackHearing(heard, signal), signal), signal.at);
  return updateStatus(followFirstPrompt(state, handleTurnAfterStop(state, applied, signal), signal), signal);
}
