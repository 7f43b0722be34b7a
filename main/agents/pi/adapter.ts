// Pi's `agent_end` comes after each attempt, and only `agent_settled` after the last.

import type { Signal } from '../../status/signal';
import type { Adapter } from '../shared/adapter';
import { causeOf } from '../shared/cause';
import { lastWordsOf } from '../shared/last-words';
import { type Payload, textAt, valuesAt } from '../shared/payload';

function endingOf(payload: Payload): Signal {
  const reply = {
    last: valuesAt(payload, 'messages.*').findLast((last) => textAt({ last }, 'last.role') === 'assistant'),
  };
  const stopReason = textAt(reply, 'last.stopReason');
  if (stopReason === 'aborted') return { type: 'turnAborted' };
  if (stopReason === 'error') {
    return {
      type: 'turnFailed',
      cause: causeOf(textAt(reply, 'last.errorMessage')),
    };
  }
  return { type: 'turnEnded', message: lastWordsOf(textAt(reply, 'last.content.*.text')), tasks: null };
}

export const piAdapter: Adapter<{ lastAttempt: Signal | null }> = {
  initialState: { lastAttempt: null },

  read({ event, payload, signals }, { lastAttempt }) {
    const mode = textAt(payload, 'ctx.mode');
    // Older builds name no mode, and send no `agent_settled` either.
    const isOldBuild = mode === null;
    const headless = isOldBuild ? valuesAt(payload, 'ctx.hasUI').includes(false) : mode !== 'tui';
    if (event === 'agent_end') {
      const ending = endingOf(payload);
      const mayRetry = ending.type === 'turnFailed' && !isOldBuild;
      const signal: Signal = mayRetry ? { type: 'attemptFailed', cause: ending.cause } : ending;
      return { signals: [signal], headless, state: { lastAttempt: ending } };
    }
    if (event !== 'agent_settled') return { signals, headless };
    const ending: Signal | null = payload.aborted ? { type: 'turnAborted' } : lastAttempt;
    return {
      signals: [ending ?? { type: 'turnEnded', message: null, tasks: null }],
      headless,
      state: { lastAttempt: null },
    };
  },
};
