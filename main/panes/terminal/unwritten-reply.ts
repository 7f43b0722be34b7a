// An agent may report the end of its turn before it has written the reply to its transcript.
import type { Message } from '../../agents/shared/history';
import { lastWordsOf } from '../../agents/shared/last-words';
import type { TurnResult } from '../../status/state';

const WRITTEN_WITHIN_MS = 10_000;
const COMPARED_CHARS = 40;

/** The agent's report and its transcript may differ in Markdown and spacing. */
const lettersOf = (text: string | null) => (text ?? '').replace(/[^\p{L}\p{N}]+/gu, '');

export const isReply = ({ role, text }: Message): boolean => role === 'assistant' && text.trim() !== '';

/**
 * Whether the latest messages of a session lack the reply of the turn that has this result. `since` is when the session
 * became the pane's.
 */
export function lacksReply(messages: Message[], result: TurnResult | null, since: number): boolean {
  if (result?.outcome !== 'finished' || result.at < since) return false;
  const index = messages.findLastIndex(isReply);
  // A prompt from after the turn is a command that needs no reply, such as /model.
  if (messages.slice(index + 1).some(({ role, at }) => role === 'user' && at <= result.at)) return true;
  const reply = messages[index]?.text ?? '';
  const reported = lettersOf(result.text).slice(0, COMPARED_CHARS);
  return ![reply, lastWordsOf(reply)].some((text) => lettersOf(text).includes(reported));
}

/** Whether it is worth waiting for the reply. */
export const isRecent = (result: TurnResult | null, withinMs = WRITTEN_WITHIN_MS): boolean =>
  !!result && Math.abs(Date.now() - result.at) < withinMs;
