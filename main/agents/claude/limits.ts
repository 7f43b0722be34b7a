// Claude Code's usage limits. Its hooks say that a limit was hit, and only its transcript says when that resets.
import type { LimitReport, Signal } from '../../status/signal';
import { type LimitSource, resetFromSeconds } from '../shared/limits';
import { type Payload, textAt, valuesAt } from '../shared/payload';

/** Claude's error is `rate_limit` for every HTTP 429. Only its message tells a usage limit from a busy server. */
const LIMIT_MESSAGE = /^(You've (hit|reached) your|You're out of (extra )?usage|Your org is out of usage)/;
/** No hook says that Claude has begun to wait for the reset, or that the user has cancelled that. Its notices do. */
const WILL_CONTINUE = /(set to|will) continue automatically/;
const WILL_NOT_CONTINUE = /Automatic continue (cancelled|stopped|was turned off|did not run)/;

export const limitInMessage = (message: string | null | undefined): LimitReport | undefined =>
  LIMIT_MESSAGE.test(message ?? '') ? { resetsAt: null } : undefined;

/** Adds what a hook says about a limit to the signals that the manifest has found in it. */
export function withLimitSignals(signals: Signal[], payload: Payload): Signal[] {
  switch (payload.notification_type) {
    case 'quota_auto_resume_fired':
      return [{ type: 'continuationSet', continuation: null }];
    case 'quota_auto_resume_stale':
    case 'quota_auto_resume_disabled':
      return [{ type: 'agentStoppedWaiting' }];
    default:
      return signals.map((one) => (one.type === 'turnFailed' ? { ...one, limit: limitInMessage(one.cause) } : one));
  }
}

function limitInReply(line: Payload): LimitReport | null {
  if (line.isApiErrorMessage !== true) return null;
  const isLimit = line.apiError === 'usage_limit_reached' || limitInMessage(textAt(line, 'message.content.*.text'));
  return isLimit ? { resetsAt: resetFromSeconds(valuesAt(line, 'quotaLimits.resetsAt')[0]) } : null;
}

/** A notice, or the output of a command such as /rate-limit-options, which is logged as the user's message. */
function noticeIn(line: Payload): string {
  if (line.type === 'system') return textAt(line, 'content') ?? '';
  const text = (line.type === 'user' && textAt(line, 'message.content')) || '';
  return text.startsWith('<local-command-stdout>') ? text : '';
}

export const claudeLimits: LimitSource = {
  readLine(before, line) {
    if (line.isSidechain === true) return before;
    if (line.type === 'assistant') return { limit: limitInReply(line) };
    const notice = noticeIn(line);
    const agentContinues = WILL_CONTINUE.test(notice);
    if (!before.limit || !(agentContinues || WILL_NOT_CONTINUE.test(notice))) return before;
    return { limit: { ...before.limit, agentContinues } };
  },

  showsMenu({ rows }) {
    const drawn = rows.filter((row) => row.trim());
    const menu = drawn.slice(drawn.findLastIndex((row) => row.startsWith('▔▔▔')) + 1);
    return (
      /esc to cancel\s*$/i.test(menu.at(-1) ?? '') &&
      menu.some((row) => /^[\s❯]*\d\. Stop and wait for limit to reset\s*$/.test(row))
    );
  },
};
