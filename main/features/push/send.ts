// Makes one attempt to send a push. The address can be as secret as the token, so error messages include neither.
import { CodemuxError, codeOf } from '../../../protocol/errors';
import type { Settings } from '../../../protocol/settings';
import { oneLine } from '../../../protocol/text';
import type { Condition } from './conditions';

const TIMEOUT_MS = 10_000;
const TITLE_CHARS = 80;
/** ntfy turns a message of over 4 KiB into an attachment. */
const MESSAGE_CHARS = 500;
const WORTH_RETRYING = [408, 425, 429];

const WORDING: Record<Condition['kind'], { headline: string; sentence: string }> = {
  needs_you: { headline: 'Needs you', sentence: 'An agent is waiting for your answer.' },
  finished: { headline: 'Finished', sentence: 'An agent has finished its turn.' },
  failed: { headline: 'Failed', sentence: 'An agent’s turn has failed.' },
  notice: { headline: 'Notice', sentence: 'An agent has left you a notice.' },
  test: { headline: 'Test', sentence: 'Pushes from Codemux arrive here.' },
};

export class PushFailure extends CodemuxError {
  constructor(
    message: string,
    /** True if a retry would fail in the same way. */
    readonly isFinal: boolean,
  ) {
    super('unavailable', message);
  }
}

/** The push's contents, in the form that a webhook gets. */
function pushOf(
  { id, kind, since, pane_id, contents }: Condition,
  { push_contents }: Settings,
  phonePage: string | null,
) {
  const { headline, sentence } = WORDING[kind];
  const shared = push_contents ? contents : null;
  return {
    version: 1,
    id,
    event: kind,
    at: since,
    title: oneLine(`${headline} · ${shared?.title ?? shared?.agent ?? 'Codemux'}`, TITLE_CHARS),
    message: oneLine(shared?.text ?? '', MESSAGE_CHARS) || sentence,
    agent: shared?.agent ?? null,
    pane_id,
    url: phonePage && pane_id ? `${phonePage}#agent=${encodeURIComponent(pane_id)}` : phonePage,
  };
}
type Push = ReturnType<typeof pushOf>;

const base64 = (text: string) => Buffer.from(text).toString('base64');

const FORMATS: Record<Settings['push_format'], (push: Push) => { headers: Record<string, string>; body: string }> = {
  ntfy: ({ event, title, message, url }) => ({
    headers: {
      'Content-Type': 'text/plain; charset=utf-8',
      // A header holds only Latin text, unless it is encoded as in mail (RFC 2047).
      Title: `=?UTF-8?B?${base64(title)}?=`,
      Priority: event === 'needs_you' ? 'high' : 'default',
      ...(url && { Click: url }),
    },
    body: message,
  }),
  webhook: (push) => ({ headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(push) }),
};

function remedyFor(status: number): string {
  if (status === 401 || status === 403) return '; check the token';
  if (status >= 300 && status < 400) return '; give the address that it redirects to';
  return status >= 500 || WORTH_RETRYING.includes(status) ? '' : '; check the address and the format';
}

export async function sendPush(condition: Condition, settings: Settings, phonePage: string | null): Promise<void> {
  const { push_url: url, push_token: token, push_format: format } = settings;
  if (!url) throw new PushFailure('there is no address to push to; give one in the settings', true);
  const { host } = new URL(url);
  const { headers, body } = FORMATS[format](pushOf(condition, settings, phonePage));
  if (token) headers.Authorization = token.includes(':') ? `Basic ${base64(token)}` : `Bearer ${token}`;

  const signal = AbortSignal.timeout(TIMEOUT_MS);
  // A redirect would carry the contents to a server that the user has not named.
  const response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' }).catch((error) => {
    const cause = signal.aborted ? 'it did not answer in time' : (codeOf(error.cause) ?? 'the request failed');
    throw new PushFailure(`${host} could not be reached (${cause})`, false);
  });
  await response.body?.cancel().catch(() => {});
  const { ok, status } = response;
  if (ok) return;
  throw new PushFailure(
    `${host} answered ${status}${remedyFor(status)}`,
    status < 500 && !WORTH_RETRYING.includes(status),
  );
}
