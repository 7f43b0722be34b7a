import { expect, test } from 'vitest';
import { groupsOf, movesPast } from './attempts';

/** `a1` and `a2` are attempts at the task `a`, and `x` has no task. */
const listOf = (ids) => ids.split(' ').map((id) => ({ id, task: id.length > 1 ? { id: id[0] } : null }));

test('attempts are gathered at the position of the first', () => {
  const groups = groupsOf(listOf('x a1 y b1 a2'));
  expect(groups.map((group) => group.map(({ id }) => id))).toEqual([['x'], ['a1', 'a2'], ['y'], ['b1']]);
});

test.each([
  ['a1 a2 x', 'a', 'x', 'x a1 a2'],
  ['x a1 a2', 'a', 'x', 'a1 a2 x'],
  ['x a1 a2 y', 'x', 'a', 'a1 a2 x y'],
  ['a1 a2 x', 'x', 'a', 'x a1 a2'],
  ['a1 a2 x b1 b2', 'a', 'b', 'x b1 b2 a1 a2'],
  ['a1 x a2', 'a', 'x', 'x a1 a2'],
  ['a1 a2 x', 'a', 'closed', 'a1 a2 x'],
])('in %s, %s moves past %s', (before, moved, target, after) => {
  const ids = before.split(' ');
  for (const { workspace_id, index } of movesPast(listOf(before), moved, target))
    ids.splice(index, 0, ...ids.splice(ids.indexOf(workspace_id), 1));
  expect(ids.join(' ')).toBe(after);
});
