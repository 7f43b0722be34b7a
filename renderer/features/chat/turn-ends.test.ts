import { expect, test } from 'vitest';
import { turnEnds } from './turn-ends';

/** `u10` is a prompt at time 10, `a` a reply and `t` a tool call. */
const itemsOf = (text) =>
  text
    .split(' ')
    .map((word) => ({ type: { u: 'user', a: 'assistant', t: 'tool' }[word[0]], at: Number(word.slice(1)) }));
const turn = (started_at, ended_at, more) => ({ started_at, ended_at, prompt: 'p', files: 1, problem: null, ...more });

test.each([
  ['two turns', 'u10 t12 a14 u20 a22', [turn(11, 15), turn(20, 23)], [2, 4]],
  [
    'a queued prompt, which is added before the turn ahead of it ends',
    'u10 a12 u14 a16',
    [turn(10, 15), turn(15, 17)],
    [1, 3],
  ],
  ['a prompt that steers', 'u10 t11 u12 a14', [turn(10, 15)], [3]],
  ['a prompt whose turn is not listed yet', 'u10 a12 u20', [turn(10, 15)], [1]],
  ['a turn that still runs', 'u10 a12 u20 t21', [turn(10, 15), turn(20, null)], [1]],
  ['a turn that the agent began', 'u10 a12 a21 t22', [turn(10, 15), turn(20, 25, { prompt: null })], [1, 3]],
  ['items from before the recorded turns', 'u1 t2 u10 a12', [turn(10, 15)], [3]],
  ['items that were applied after a restart', 'u10 t50 a50 u60 a61', [turn(10, 15), turn(60, 62)], [2, 4]],
  [
    'no change, with and without a tool',
    'u10 a12 u20 t21',
    [turn(10, 15, { files: 0 }), turn(20, 25, { files: 0 })],
    [3],
  ],
  ['a turn without a diff', 'u10 t12', [turn(10, 15, { files: 0, problem: 'no repository' })], []],
])('%s', (_, items, turns, indexes) => {
  expect([...turnEnds(itemsOf(items), turns).keys()]).toEqual(indexes);
});
