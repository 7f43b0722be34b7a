// The usage limits of OpenCode 1. OpenCode treats a limit as a failed attempt, and retries at the
// time that the provider gives.
import type { LimitReport } from '../../status/signal';
import { resetFromSeconds } from '../shared/limits';
import { type Payload, textAt, valuesAt } from '../shared/payload';

/** The reasons that it gives for the limits of its own plans. */
const PLAN_LIMITS = ['account_rate_limit', 'free_tier_limit'];

/** `path` leads to a session's status. The time is that of the next attempt. */
export function limitInStatus(payload: Payload, path: string): LimitReport | undefined {
  const text = (field: string) => textAt(payload, `${path}.${field}`) ?? '';
  const isLimit = PLAN_LIMITS.includes(text('action.reason')) || /usage limit/i.test(text('message'));
  if (text('type') !== 'retry' || !isLimit) return undefined;
  return { resetsAt: resetFromSeconds(Number(valuesAt(payload, `${path}.next`)[0]) / 1000), agentContinues: true };
}

/** Takes the body of the provider's reply, once OpenCode has given up. */
export const limitInReply = (body: string | null): LimitReport | undefined =>
  /UsageLimitError|usage_limit_reached/.test(body ?? '')
    ? { resetsAt: resetFromSeconds(Number(body?.match(/"resets_at":\s*(\d+)/)?.[1])), agentContinues: false }
    : undefined;
