// Describes to the user why a turn, or the start of a chat, has ended.
import path from 'node:path';
import { RequestError, type StopReason } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { messageOf } from '../../../../../protocol/errors';
import type { ChatEvent, DriverContext } from '../driver';

const AUTH_REQUIRED = RequestError.authRequired().code;
const detailsSchema = z.union([
  z.string(),
  z.object({ details: z.string() }).transform(({ details }) => details),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);
const apiBodySchema = z.object({ error: z.object({ message: z.string() }) });

/** The agent replied with an error, as opposed to exiting. */
export const isErrorReply = (error: unknown): error is RequestError => error instanceof RequestError;
export const needsSignIn = (error: unknown): boolean => isErrorReply(error) && error.code === AUTH_REQUIRED;

/** Extracts the message from a model API's JSON reply, which agents often pass on whole, and which may wrap another. */
function unwrapped(text: string): string {
  try {
    return unwrapped(apiBodySchema.parse(JSON.parse(text)).error.message);
  } catch {
    return text;
  }
}

export function reasonOf({ message, data }: RequestError): string {
  const parts = [message.replace(/^Internal error:? */, ''), detailsSchema.safeParse(data).data ?? ''];
  return [...new Set(parts.filter(Boolean).map(unwrapped))].join(': ') || message;
}

/** Tells the user how to sign in, if that is the cause. */
export function causeOf(error: unknown, { label, program }: DriverContext, signIn = path.basename(program)): string {
  if (!isErrorReply(error)) return messageOf(error);
  const reason = reasonOf(error);
  if (!needsSignIn(error)) return reason;
  const detail = /^Authentication required\.?$/i.test(reason) ? '' : ` It said: ${reason}`;
  return `${label} is not signed in. Run \`${signIn}\` in a terminal to sign in, then try again.${detail}`;
}

const FAILURES: Partial<Record<StopReason, string>> = {
  max_tokens: 'reached its limit of tokens before it had finished.',
  max_turn_requests: 'reached its limit of steps for one turn.',
  refusal: 'declined to go on. It will not remember that prompt, or anything that it did for it.',
};

export function endingOf(reason: StopReason, label: string): ChatEvent {
  const failure = FAILURES[reason];
  if (failure) return { type: 'turnEnded', outcome: 'failed', cause: `${label} ${failure}` };
  return { type: 'turnEnded', outcome: reason === 'cancelled' ? 'interrupted' : 'finished' };
}
