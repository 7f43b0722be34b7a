// Derives a pane's status, the reason for it, and its alert from the reducer's state.

import { type AlertKind, BUS_STATE, type Monitoring, type PaneStatus, type Status } from '../../protocol/status';
import { asDetail } from '../../protocol/text';
import { isTurnCausedByStop } from './after-stop';
import { unheardFault } from './hearing';
import { shownLimit } from './limit';
import { shownQuestion } from './requests';
import type { TimedSignal } from './signal';
import { certainlyNeedsUser, isBlocked, lastResult, monitorsOf, needsUser, type PaneState, workOf } from './state';

const CONDITIONS_KEPT = 4;

export const hasUnseenResult = (state: PaneState): boolean => state.markedUnread || lastResult(state)?.seen === false;

/** An agent, a question or a keeper that does not answer says more about the pane than its script does. */
const shownScript = (state: PaneState) => (state.agent || state.stall || needsUser(state) ? null : state.script);

function statusBeneathMonitoring(state: PaneState): Exclude<Status, 'monitoring'> {
  if (needsUser(state)) return 'permission';
  const script = shownScript(state);
  if (script) return script.status;
  if (state.turn) return state.silent || state.stall ? 'unknown' : 'working';
  if (hasUnseenResult(state) && state.result?.outcome === 'failed') return 'error';
  if (state.stall || unheardFault(state)) return 'unknown';
  return state.firstPrompt?.status ?? (hasUnseenResult(state) ? 'review' : 'idle');
}

/** The detail of a task's prompt that has begun no turn, if that is what gives the pane its status. */
function firstPromptDetail(state: PaneState): string | null {
  const isOutranked = needsUser(state) || state.turn || state.stall || unheardFault(state);
  return !isOutranked && state.firstPrompt?.status === state.shown.status ? state.firstPrompt.detail : null;
}

function monitoringOf(state: PaneState): Monitoring | null {
  const watches = [
    ...(state.flag ? [state.flag] : []),
    ...monitorsOf(state).map(({ description, since }) => ({ reason: description, since })),
  ];
  if (watches.length === 0) return null;
  return {
    reason: asDetail(watches.map(({ reason }) => reason).join(' · ')),
    since: Math.min(...watches.map(({ since }) => since)),
    manual: state.flag !== null,
  };
}

function statusOf(state: PaneState): Status {
  const beneath = statusBeneathMonitoring(state);
  return (beneath === 'review' || beneath === 'idle') && monitoringOf(state) ? 'monitoring' : beneath;
}

const hasStalledStart = ({ firstPrompt }: PaneState) =>
  firstPrompt?.phase === 'given' && firstPrompt.status === 'unknown';

/** The condition that may raise an alert. Its id stays the same for as long as the condition lasts. */
export function conditionOf(state: PaneState): { kind: AlertKind; id: string } | null {
  const condition = (kind: AlertKind, at = state.shown.since) => ({ kind, id: `${kind}@${at}` });
  switch (statusBeneathMonitoring(state)) {
    case 'permission':
      return certainlyNeedsUser(state) || shownScript(state) ? condition('needs_you') : null;
    case 'unknown':
      // An agent whose events do not arrive raises no alert: the user has just started or prompted it, and sees its
      // card. A task's agent starts after its set-up, when the user may have left.
      return (state.silent && !state.suspended) || shownScript(state) || hasStalledStart(state)
        ? condition('silent')
        : null;
    default: {
      const result = lastResult(state);
      if (!result || result.seen || result.quiet) return null;
      return condition(result.outcome === 'failed' ? 'failed' : 'finished', result.at);
    }
  }
}

function withAlert(state: PaneState): PaneState {
  const condition = conditionOf(state);
  if (!condition) return state.alert ? { ...state, alert: null } : state;
  const isNew = !state.announced.includes(condition.id);
  const announced = isNew ? [...state.announced, condition.id].slice(-CONDITIONS_KEPT) : state.announced;
  const stands = !state.watched && (isNew || state.alert === condition.kind);
  return { ...state, announced, alert: stands ? condition.kind : null };
}

/** Brings `shown` and `alert` in line with the rest of the state. */
export function updateStatus(state: PaneState, { at, why }: Pick<TimedSignal, 'at' | 'why'>): PaneState {
  const status = statusOf(state);
  if (status === state.shown.status) return withAlert(state);
  const monitoringEndedAt = state.shown.status === 'monitoring' ? at : state.monitoringEndedAt;
  return withAlert({ ...state, shown: { status, since: at, why }, monitoringEndedAt });
}

/** Why Codemux gets no events from the pane. Null unless that is what makes the status `unknown`. */
function unheardText(state: PaneState): string | null {
  if (state.shown.status === 'unknown' && state.stall) return state.stall;
  const fault = state.shown.status === 'unknown' && !state.turn && unheardFault(state);
  return fault ? asDetail(`${fault.cause} ${fault.remedy}`) : null;
}

function reasonOf(state: PaneState): string {
  const { status, why } = state.shown;
  const agent = state.agent ?? 'The agent';
  const script = shownScript(state);
  if (script) return `${script.text}.`;
  const beforeFirstTurn = firstPromptDetail(state);
  if (beforeFirstTurn) return `The task's first turn has not begun (${why}). ${beforeFirstTurn}`;
  switch (status) {
    case 'permission':
      return `${agent} is waiting for your answer (${why}).`;
    case 'error':
      if (!state.result?.agent) return `A command failed, and you have not looked yet (${why}).`;
      return `The turn ${state.result?.limit ? 'hit a usage limit' : 'failed'}, and you have not looked yet (${why}).`;
    case 'unknown':
      if (state.stall) return state.stall;
      if (!state.turn)
        return `Codemux cannot hear ${agent}, which may be working or waiting for you. ${unheardText(state)}`;
      if (state.suspended) return `${agent} was suspended in the middle of a turn; \`fg\` continues it.`;
      return `${agent} was in the middle of a turn, and nothing has been heard since (${why}).`;
    case 'working':
      if (isTurnCausedByStop(state)) return `${agent} is taking note of the task that you stopped (${why}).`;
      return workOf(state).length > 0
        ? `${agent} has work going on in the background: ${workOf(state)[0]?.description}.`
        : `${agent} is in the middle of a turn (${why}).`;
    case 'monitoring': {
      const watching = state.flag
        ? '`codemux monitor` has marked the pane as watching something'
        : 'a background task is still running';
      return hasUnseenResult(state)
        ? `${state.markedUnread ? 'It waits for another look' : 'The turn has finished and waits for a look'}, and ${watching}.`
        : `No turn is under way, and ${watching}.`;
    }
    case 'review':
      return `${state.markedUnread ? 'It waits for another look' : 'The turn has finished, and you have not looked yet'} (${why}).`;
    case 'idle':
      return `No turn is under way, and nothing waits for you (${why}).`;
  }
}

export function describe(state: PaneState): PaneStatus {
  const { status, since } = state.shown;
  const monitoring = monitoringOf(state);
  const question = isBlocked(state) ? shownQuestion(state) : state.asks[0]?.question;
  const unheard = unheardText(state);
  const unseen = hasUnseenResult(state);
  const result = lastResult(state);
  const lastWords = result?.outcome === 'finished' ? result.text : null;
  const details: Record<Status, string | null | undefined> = {
    permission: question?.text,
    error: state.result?.text,
    unknown: unheard,
    working: state.report?.state === 'working' ? state.report.message : null,
    monitoring: monitoring?.reason,
    review: lastWords,
    idle: lastWords,
  };
  return {
    status,
    state: BUS_STATE[statusBeneathMonitoring(state)],
    since: shownScript(state)?.since ?? (status === 'unknown' ? state.heardAt : since),
    reason: reasonOf(state),
    detail: shownScript(state)?.text ?? firstPromptDetail(state) ?? details[status] ?? null,
    last_words: lastWords,
    unseen,
    unheard: unheard ? true : undefined,
    stall: state.stall ?? undefined,
    subject: question?.subject ?? null,
    agent: state.agent ?? ((state.firstPrompt?.status && state.firstPrompt.agent) || (unseen && result?.agent) || null),
    monitoring,
    limit: shownLimit(state),
  };
}
