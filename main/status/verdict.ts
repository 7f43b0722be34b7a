// From a pane's state to its status, the reason for it, and the alert that it deserves.
import { type AlertKind, BUS_STATE, type Monitoring, type PaneStatus, type Status } from '../../protocol/status';
import { asDetail } from '../../protocol/text';
import { shownQuestion } from './requests';
import type { Signal } from './signal';
import { isBlocked, monitorsOf, needsUser, type PaneState, workOf } from './state';

const CONDITIONS_KEPT = 4;

export const hasUnseenResult = ({ result }: PaneState): boolean => !!result && !result.seen;

function statusBeneathMonitoring(state: PaneState): Exclude<Status, 'monitoring'> {
  if (needsUser(state)) return 'permission';
  if (state.turn) return state.silent ? 'unknown' : 'working';
  if (!hasUnseenResult(state)) return 'idle';
  return state.result?.outcome === 'failed' ? 'error' : 'review';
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

/** The wait is really for the user, and will not be answered automatically. */
const isCertain = ({ report, requests, asks }: PaneState) =>
  !!report || asks.length > 0 || requests.some(({ certain }) => certain);

/** What might deserve an alert, with an id that lasts as long as the condition does. */
export function conditionOf(state: PaneState): { kind: AlertKind; id: string } | null {
  const condition = (kind: AlertKind, at = state.shown.since) => ({ kind, id: `${kind}@${at}` });
  switch (statusBeneathMonitoring(state)) {
    case 'permission':
      return isCertain(state) ? condition('needs_you') : null;
    case 'error':
      return condition('failed', state.result?.at);
    case 'unknown':
      return state.suspended ? null : condition('silent');
    case 'review':
      return condition('finished', state.result?.at);
    default:
      return null;
  }
}

function withAlert(state: PaneState): PaneState {
  const condition = conditionOf(state);
  if (!condition) return state.alert ? { ...state, alert: null } : state;
  const isNews = !state.announced.includes(condition.id);
  const announced = isNews ? [...state.announced, condition.id].slice(-CONDITIONS_KEPT) : state.announced;
  const stands = !state.watched && (isNews || state.alert === condition.kind);
  return { ...state, announced, alert: stands ? condition.kind : null };
}

/** Passes over the present condition's chance of an alert. */
export const announced = (state: PaneState): PaneState => ({ ...withAlert(state), alert: state.alert });

/** Brings `shown` and `alert` in line with the rest of the state. */
export function conclude(state: PaneState, { at, why }: Pick<Signal, 'at' | 'why'>): PaneState {
  const status = statusOf(state);
  return withAlert(status === state.shown.status ? state : { ...state, shown: { status, since: at, why } });
}

function reasonOf(state: PaneState): string {
  const { status, why } = state.shown;
  const agent = state.agent ?? 'The agent';
  switch (status) {
    case 'permission':
      return `${agent} is waiting for your answer (${why}).`;
    case 'error':
      return `The turn failed, and you have not looked yet (${why}).`;
    case 'unknown':
      if (state.suspended) return `${agent} was suspended in the middle of a turn; \`fg\` continues it.`;
      return `${agent} was in the middle of a turn, and nothing has been heard since (${why}).`;
    case 'working':
      return workOf(state).length > 0
        ? `${agent} has work going on in the background: ${workOf(state)[0]?.description}.`
        : `${agent} is in the middle of a turn (${why}).`;
    case 'monitoring': {
      const watching = state.flag
        ? '`codemux monitor` has marked the pane as watching something'
        : 'a background task is still running';
      return hasUnseenResult(state)
        ? `The turn has finished and waits for a look, and ${watching}.`
        : `No turn is under way, and ${watching}.`;
    }
    case 'review':
      return `${state.result?.marked ? 'It waits for another look' : 'The turn has finished, and you have not looked yet'} (${why}).`;
    case 'idle':
      return `No turn is under way, and nothing waits for you (${why}).`;
  }
}

export function describe(state: PaneState): PaneStatus {
  const { status, since } = state.shown;
  const monitoring = monitoringOf(state);
  const question = isBlocked(state) ? shownQuestion(state) : state.asks[0]?.question;
  const unseen = hasUnseenResult(state);
  const lastWords = state.result?.outcome === 'finished' ? state.result.text : null;
  const details: Record<Status, string | null | undefined> = {
    permission: question?.text,
    error: state.result?.text,
    unknown: null,
    working: state.report?.state === 'working' ? state.report.message : null,
    monitoring: monitoring?.reason,
    review: lastWords,
    idle: lastWords,
  };
  return {
    status,
    state: BUS_STATE[statusBeneathMonitoring(state)],
    since: status === 'unknown' ? state.heardAt : since,
    reason: reasonOf(state),
    detail: details[status] ?? null,
    last_words: lastWords,
    unseen,
    subject: question?.subject ?? null,
    agent: state.agent ?? ((unseen && state.result?.agent) || null),
    monitoring,
  };
}
