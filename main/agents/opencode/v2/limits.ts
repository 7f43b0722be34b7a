// Tells a usage limit from the other errors with which an OpenCode 2 execution fails.
import * as z from 'zod';
import type { LimitReport } from '../../../status/signal';
import { resetFromSeconds } from '../../shared/limits';
import { type Payload, textAt } from '../../shared/payload';
import { sumAt } from '../../shared/usage';

/**
 * The limits of OpenCode's and ChatGPT's plans. `provider.rate-limit` is left out: it is brief, and
 * OpenCode retries it.
 */
const PLAN_LIMIT = /^provider\.(free|go|chatgpt|(model-)?budget)-limit$/;
/** OpenCode also uses this error type for an account without credit, which never resets. */
const QUOTA = 'provider.quota';

function resetInBody(body: string): number | null {
  const date = z.iso.datetime({ offset: true }).safeParse(body.match(/"resetsAt"\s*:\s*"([^"]+)"/)?.[1]).data;
  return date ? Date.parse(date) : resetFromSeconds(Number(body.match(/"resets_at"\s*:\s*(\d+)/)?.[1]));
}

/** Takes a `session.execution.failed` event. */
export function limitIn(event: Payload): LimitReport | undefined {
  const type = textAt(event, 'data.error.type') ?? '';
  const [failedAt, waitMs] = [sumAt(event, 'created'), sumAt(event, 'data.error.retryAfterMs')];
  const stated = resetInBody(textAt(event, 'data.error.response.body') ?? '');
  const resetsAt = stated ?? (failedAt && waitMs ? Math.round(failedAt + waitMs) : null);
  return PLAN_LIMIT.test(type) || (type === QUOTA && resetsAt) ? { resetsAt, agentContinues: false } : undefined;
}
