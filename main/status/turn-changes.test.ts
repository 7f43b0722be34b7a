import { expect, test } from 'vitest';
import { reduce } from './reducer';
import { DEFAULT_TTL_MS, initialState } from './state';
import { turnChanges } from './turn-changes';

const from = { agent: 'sparrow', ttlMs: DEFAULT_TTL_MS };
const prompted = (prompt) => ({ type: 'turnStarted', prompt, from });
const stopped = (message = null) => ({ type: 'turnEnded', message, tasks: null, from });
const reported = (state) => ({ type: 'reported', report: { state, message: null, auth: false }, known: false, from });
const enter = { type: 'keyed', key: 'enter' };

/** The signals come a second apart, and a number is a pause. Each change is given as its second, type and text. */
function changesFor(steps, isChat = false) {
  let state = reduce(initialState(0), { type: 'arrived', at: 0, why: '', from });
  let at = 0;
  return steps.flatMap((step) => {
    at += typeof step === 'number' ? step : 1000;
    if (typeof step === 'number') return [];
    const [before, signal] = [state, { ...step, at, why: '' }];
    state = reduce(before, signal);
    return turnChanges(before, state, { at, signal, isChat }).map((change) => {
      const words = [change.at / 1000, change.type, change.prompt ?? change.ending?.outcome ?? change.text];
      return [...words, change.isGuess && '(a guess)'].filter(Boolean).join(' ');
    });
  });
}

test('a turn starts at the Enter that submitted it, and gets its prompt and its last words when they come', () => {
  expect(changesFor([enter, reported('working'), prompted('Fix'), reported('done'), stopped('Fixed.')])).toEqual([
    ...['1 started', '3 continued Fix'],
    ...['4 ended finished', '5 said Fixed.'],
  ]);
});

test('a queued prompt starts a turn of its own, though the status stays Working', () => {
  const steps = [reported('working'), prompted('One'), stopped(), prompted('Two'), stopped(), reported('done')];
  expect(changesFor(steps).slice(2)).toEqual(['4 ended finished', '4 started Two', '6 ended finished']);
});

test('a prompt in the middle of the work joins its turn in a terminal, and never in a chat', () => {
  expect(changesFor([prompted('One'), prompted('Two')])).toEqual(['1 started One', '2 continued Two']);
  expect(changesFor([prompted('One'), prompted('Two')], true)).toEqual(['1 started One', '2 ended', '2 started Two']);
});

test('the end of a turn that had gone silent is a guess, unless the agent reports it', () => {
  const silent = [prompted('One'), DEFAULT_TTL_MS, { type: 'tick' }];
  expect(changesFor([...silent, prompted('Two')]).slice(1)).toEqual(['903 ended (a guess)', '903 started Two']);
  expect(changesFor([...silent, { type: 'sessionEnded', how: 'quit', from }]).slice(1)).toEqual([
    '903 ended aborted (a guess)',
  ]);
  expect(changesFor([...silent, stopped()]).slice(1)).toEqual(['903 ended finished']);
});

test('an agent that reports only its ends has a turn from the last Enter', () => {
  expect(changesFor([enter, 5000, stopped(), 5000, stopped()])).toEqual(['1 started', '7 ended finished']);
});
