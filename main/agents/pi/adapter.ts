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

export const piAdapter: Adapter = {
  listen() {
    let lastAttempt: Signal | null = null;

    function signalsOf(event: string, payload: Payload, isOld: boolean): Signal[] | null {
      if (event === 'agent_end') {
        lastAttempt = endingOf(payload);
        return lastAttempt.type === 'turnFailed' && !isOld
          ? [{ type: 'attemptFailed', cause: lastAttempt.cause }]
          : [lastAttempt];
      }
      if (event !== 'agent_settled') return null;
      const ending = payload.aborted ? { type: 'turnAborted' as const } : lastAttempt;
      lastAttempt = null;
      return [ending ?? { type: 'turnEnded', message: null, tasks: null }];
    }

    return ({ event, payload, signals }) => {
      // Builds that name no mode have no `agent_settled` either.
      const mode = textAt(payload, 'ctx.mode');
      return {
        signals: signalsOf(event, payload, mode === null) ?? signals,
        headless: mode === null ? valuesAt(payload, 'ctx.hasUI').includes(false) : mode !== 'tui',
      };
    };
  },
};
