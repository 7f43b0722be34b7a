// Cursor sends a failure as the last chunk of its reply, and then says that the turn has ended as usual.
import type { SessionUpdate } from '@agentclientprotocol/sdk';
import { chunkText, type Dialect } from '../../shared/chat/acp/dialect';

/** A failure is one whole chunk. The model's own text comes in smaller pieces, so it can quote an error. */
const FAILURES = [
  /^\s*Error: (?:Non)?RetriableError: (\S.*)$/s,
  /^\n\nError: (\S.*)$/s,
  /^\n\n((?:Upgrade your plan|Add a payment method|Please sign in|Check your settings) to continue)\.?\s*$/,
];

function failureIn(update: SessionUpdate): string | undefined {
  const text = chunkText(update, 'agent_message_chunk');
  return FAILURES.map((pattern) => text.match(pattern)?.[1]).find(Boolean);
}

export function failuresInText(): Pick<Dialect, 'rewrite' | 'endTurn'> {
  /** Text that looks like a failure. It is shown after all if the turn goes on. */
  let held: SessionUpdate[] = [];
  return {
    rewrite(update) {
      if (!/^(agent|tool)_/.test(update.sessionUpdate)) return [update];
      const earlier = held;
      held = failureIn(update) ? [update] : [];
      return held.length > 0 ? earlier : [...earlier, update];
    },
    endTurn() {
      const last = held.pop();
      return { cause: last && failureIn(last) };
    },
  };
}
