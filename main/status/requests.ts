// The agent's open requests: permission requests and questions that wait for the user.
import { FROM_TITLE } from './hints';
import { MAIN, type Question, type SignalOf } from './signal';
import type { OpenRequest, PaneState } from './state';

/** The key of a dialog that no hook has described. It closes together with any other request. */
const UNDESCRIBED = 'dialog';
/** A report cuts a long command short, so only this much of it is compared. */
const MATCHED_CHARS = 40;

export function requestOpened(state: PaneState, signal: SignalOf<'requestOpened'>): PaneState {
  const { key, scope, question, certain, at } = signal;
  const isSame = (request: OpenRequest) => request.key === key && request.scope === scope;
  if (!state.requests.some(isSame)) {
    return { ...state, hintedEnd: null, requests: [...state.requests, { key, scope, question, certain, since: at }] };
  }
  // An agent whose requests have no ids shows one at a time, so the new question replaces the old.
  return {
    ...state,
    requests: state.requests.map((request) => (isSame(request) ? { ...request, question } : request)),
  };
}

export const described = (state: PaneState, { key, scope, question }: SignalOf<'described'>): PaneState =>
  state.turn ? { ...state, turn: { ...state.turn, described: { key, scope, question } } } : state;

export function requestConfirmed(state: PaneState, signal: SignalOf<'requestConfirmed'>): PaneState {
  const { question, at } = signal;
  if (state.turn?.described) {
    const { described, ...turn } = state.turn;
    return requestOpened({ ...state, turn }, { ...signal, ...described, type: 'requestOpened', certain: true });
  }
  if (state.requests.length > 0) {
    return { ...state, requests: state.requests.map((request) => ({ ...request, certain: true })) };
  }
  if (state.report && state.report.state !== 'blocked') return state;
  return { ...state, requests: [{ key: UNDESCRIBED, scope: MAIN, question, certain: true, since: at }] };
}

export function requestClosed(state: PaneState, { scope, key }: SignalOf<'requestClosed'>): PaneState {
  const closes = (request: Pick<OpenRequest, 'key' | 'scope'>) =>
    request.key === UNDESCRIBED || (request.scope === scope && (key === null || request.key === key));
  const turn =
    state.turn?.described && closes(state.turn.described) ? { ...state.turn, described: undefined } : state.turn;
  return { ...state, turn, requests: state.requests.filter((request) => !closes(request)) };
}

/**
 * Finds the request that a report's message is about. Subjects such as paths may begin alike, so the longest full match
 * wins.
 */
export function requestNamedIn(message: string | null, requests: OpenRequest[]): OpenRequest | undefined {
  const named = requests.filter(
    ({ key, question }) => key !== UNDESCRIBED && message?.includes(question.subject.slice(0, MATCHED_CHARS)),
  );
  const matched = ({ question: { subject } }: OpenRequest) => (message?.includes(subject) ? subject.length : 0);
  return named.sort((a, b) => matched(b) - matched(a))[0];
}

/** The request whose dialog is on screen, as far as can be told. */
export function shownRequest({ requests, report }: PaneState): OpenRequest | undefined {
  const message = report?.message;
  if (!message) return requests.find(({ key }) => key !== FROM_TITLE) ?? requests[0];
  const hooked = requests.filter(({ key }) => key !== UNDESCRIBED);
  return requestNamedIn(message, requests) ?? (hooked.length === 1 ? hooked[0] : undefined);
}

export function shownQuestion(state: PaneState): Question | null {
  const message = state.report?.message;
  return shownRequest(state)?.question ?? (message ? { text: message, subject: message } : null);
}
