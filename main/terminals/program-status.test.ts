import { describe, expect, test } from 'vitest';
import { applyReport, parseReport } from './program-status';

const base64 = (text) => Buffer.from(text).toString('base64');

describe('parsing', () => {
  test('reads every field', () => {
    const body = `state=blocked:kind=question:id=a/b:app=claude:title=${base64('Привет')}:msg=${base64('Which?')}`;
    const expected = {
      state: 'blocked',
      kind: 'question',
      id: 'a/b',
      app: 'claude',
      title: 'Привет',
      message: 'Which?',
    };
    expect(parseReport(body)).toEqual(expected);
  });

  test.each(['idle', 'working', 'blocked', 'done', 'error', 'clear'])('knows the state %s', (state) => {
    expect(parseReport(`state=${state}`)).toEqual({ id: '', state });
  });

  test.each([
    ['an unknown key', 'colour=red:state=done'],
    ['malformed pairs', 'nonsense::=x:state=done'],
    ['all but the last of a repeated key', 'state=bogus:state=done'],
    ['a kind where nothing is blocked', 'state=done:kind=auth'],
  ])('skips %s', (_, body) => expect(parseReport(body)).toEqual({ id: '', state: 'done' }));

  test('takes text without its padding', () => expect(parseReport('state=done:msg=aGk').message).toBe('hi'));

  test.each([
    ['no state', 'app=make'],
    ['an unknown state', 'state=sleeping'],
    ['an id with a space', 'state=done:id=a b'],
    ['an id with an empty part', 'state=done:id=a//b'],
    ['text that is not base64', 'state=done:msg=a*b'],
    ['text that is not UTF-8', `state=done:msg=${base64([0xff, 0xfe])}`],
    ['text with a control character', `state=done:title=${base64('a\nb')}`],
    ['text with an 8-bit control character', `state=done:title=${base64('a\u009bb')}`],
  ])('discards a report with %s', (_, body) => expect(parseReport(body)).toBeNull());

  test.each([
    ['a title', 192, (n) => `title=${base64('x'.repeat(n))}`],
    ['a message', 2048, (n) => `msg=${base64('x'.repeat(n))}`],
    ['a key', 16, (n) => `${'k'.repeat(n)}=1`],
    ['an app', 32, (n) => `app=${'a'.repeat(n)}`],
    ['a part of an id', 32, (n) => `id=${'a'.repeat(n)}`],
    ['the depth of an id', 8, (n) => `id=${Array(n).fill('a').join('/')}`],
    ['an id', 128, (n) => `id=${`${'a'.repeat(29)}/`.repeat(4).padEnd(n, 'b')}`],
    ['a sequence', 4096, (n) => 'x='.padEnd(n - '\x1b]7501;state=done:\x1b\\'.length, 'x')],
  ])('limits %s to %i', (_, limit, field) => {
    expect(parseReport(`state=done:${field(limit)}`)).not.toBeNull();
    expect(parseReport(`state=done:${field(limit + 1)}`)).toBeNull();
  });
});

describe('records', () => {
  const after = (...bodies) => bodies.map(parseReport).reduce(applyReport, []);
  const working = (...ids) => ['state=working', ...ids.map((id) => `state=working:id=${id}`)];

  test('a report replaces its record whole', () => {
    expect(after('state=blocked:kind=auth:app=x:msg=aGk', 'state=done')).toEqual([{ id: '', state: 'done' }]);
  });

  test('clear removes a record and its children', () => {
    expect(after(...working('a', 'a/b', 'ab'), 'state=clear:id=a').map(({ id }) => id)).toEqual(['', 'ab']);
  });

  test('clear without an id removes every record', () => expect(after(...working('a'), 'state=clear')).toEqual([]));

  test('a full table gives up finished parts before one that works, and those before one that waits', () => {
    const first = ['state=blocked:id=asks', 'state=working:id=slow'];
    const flood = (state) => Array.from({ length: 1000 }, (_, id) => `state=${state}:id=${id}`);
    expect(after(...first, ...flood('done')).slice(0, 2)).toMatchObject([{ id: 'asks' }, { id: 'slow' }]);
    expect(after(...first, ...flood('working'))[0].id).toBe('asks');
  });

  test("a flood pushes out the oldest, but never the program's own", () => {
    const ids = after(...working(...Array(1000).keys())).map(({ id }) => id);
    expect([ids.length, ids[0], ids.at(-1)]).toEqual([256, '', '999']);
  });
});
