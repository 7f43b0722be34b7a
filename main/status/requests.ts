// Questions that wait for the user.
import { MAIN, type Question, type SignalOf } from './signal';
import type { OpenRequest, PaneState } from './state';

/** The key of a dialog that no hook has described. Any request that closes takes it along. */
const UNDESCRIBED = 'dialog';
/** A report cuts a long command short, so only this much of it is compared. */
const MATCHED_CHARS = 40;

export function requestOpened(state: PaneState, signal: SignalOf<'requestOpened'>): PaneState {
  const { key, scope, question, certain, at } = signal;
  if (state.requests.some((request) => request.key === key && request.scope === scope)) return state;
  return { ...state, requests: [...state.requests, { key, scope, question, certain, since: at }] };
}

export function requestConfirmed(state: PaneState, { question, at }: SignalOf<'requestConfirmed'>): PaneState {
  if (state.requests.length > 0) {
    return { ...state, requests: state.requests.map((request) => ({ ...request, certain: true })) };
  }
  if (state.report && state.report.state !== 'blocked') return state;
  return { ...state, requests: [{ key: UNDESCRIBED, scope: MAIN, question, certain: true, since: at }] };
}

export function requestClosed(state: PaneState, { scope, key }: SignalOf<'requestClosed'>): PaneState {
  const closes = (request: OpenRequest) =>
    request.key === UNDESCRIBED || (request.scope === scope && (key === null || request.key === key));
  return { ...state, requests: state.requests.filter((request) => !closes(request)) };
}

/** The request whose dialog is on screen, as far as can be told. */
export function shownRequest({ requests, report }: PaneState): OpenRequest | undefined {
  const message = report?.message;
  if (!message) return requests[0];
  const described = requests.filter(({ key }) => key !== UNDESCRIBED);
  const named = described.find(({ question }) => message.includes(question.subject.slice(0, MATCHED_CHARS)));
  return named ?? (described.length === 1 ? described[0] : undefined);
}

export function shownQuestion(state: PaneState): Question | null {
  const message = state.report?.message;
  return shownRequest(state)?.question ?? (message ? { text: message, subject: message } : null);
}
