// Claude's failures, in words for the user.
import type { SDKAPIRetryMessage, SDKRateLimitInfo, SDKResultMessage } from '@anthropic-ai/claude-agent-sdk/core';
import type { LimitReport } from '../../../status/signal';
import { resetFromSeconds } from '../../shared/limits';
import { limitInMessage } from '../limits';

export function retryCauseOf({ error, error_status, attempt, max_retries }: SDKAPIRetryMessage): string {
  const what = error_status ? `${error.replaceAll('_', ' ')} ${error_status}` : 'no answer';
  return `The API gave ${what} (attempt ${attempt} of ${max_retries})`;
}

export function failureOf(result: SDKResultMessage, isSignedOut: boolean, label: string): string {
  const said = result.subtype === 'success' ? result.result : result.errors.join('\n');
  if (!isSignedOut) return said || `${label} failed: ${result.subtype.replaceAll('_', ' ')}.`;
  // Claude's own advice is a slash command, which works only in its terminal interface.
  const reason = said.replace(/( · )?Please run \/login( · )?/, '');
  return `${label} is not signed in. Run \`claude\` in a terminal and use /login, then retry. (${reason})`;
}

export function limitOf(cause: string, latest: SDKRateLimitInfo | undefined): LimitReport | undefined {
  const resetsAt = latest?.status === 'rejected' ? resetFromSeconds(latest.resetsAt) : null;
  // A time that has passed belongs to an earlier limit.
  return limitInMessage(cause) && { resetsAt: resetsAt !== null && resetsAt > Date.now() ? resetsAt : null };
}
