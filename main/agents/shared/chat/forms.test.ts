import { expect, test } from 'vitest';
import { notesOf } from '../../../../protocol/names';
import { checkAnswer, checkAsking } from '../../../panes/questions/checks';
import { formOf } from './forms';

const request = (properties, required = []) => ({
  serverName: 'shop',
  message: 'Describe it',
  requestedSchema: { type: 'object', properties, required },
});

/** Answers a form through the core's own checks. A string is typed, and a list is picked. */
function fill(form, ...given) {
  const answers = [];
  const asked = given.map((one) => {
    const asking = checkAsking(form.askings(answers));
    answers.push(checkAnswer(asking, Array.isArray(one) ? { choices: one, text: null } : { choices: [], text: one }));
    return asking;
  });
  expect(form.askings(answers)).toBeUndefined();
  return { asked, reply: form.reply(answers) };
}

const valueFor = (field, answer) => fill(formOf(request({ field }, ['field'])), answer).reply.content.field;
const TAGS = { type: 'array', items: { anyOf: ['a', 'b', 'c'].map((id) => ({ const: id, title: id.toUpperCase() })) } };

test.each([
  [{ type: 'number' }, '-1.5e2', -150],
  [{ type: 'integer', minimum: 0 }, '0', 0],
  [{ type: 'string', maxLength: 2 }, '😀😀', '😀😀'],
  [{ type: 'string', format: 'date', title: null, default: null }, '2028-02-29', '2028-02-29'],
  [{ type: 'string', format: 'date-time' }, '2030-01-01T10:00:00+02:00', '2030-01-01T10:00:00+02:00'],
  [{ type: 'string', enum: ['s', 'l'], enumNames: ['Small', 'Large'] }, ['2'], 'l'],
  [{ type: 'string', enum: Array.from({ length: 249 }, (_, index) => `country ${index}`) }, ['249'], 'country 248'],
  [{ type: 'boolean', default: true }, ['no'], false],
  [TAGS, ['3', '1'], ['a', 'c']],
  [TAGS, ['none'], []],
])('a field gives a value of its type (%#)', (field, answer, value) => {
  expect(valueFor(field, answer)).toEqual(value);
});

test.each([
  [{ type: 'number' }, '0x10', 'expects a number'],
  [{ type: 'number' }, '1e999', 'expects a number'],
  [{ type: 'integer' }, '9007199254740993', 'expects a whole number'],
  [{ type: 'integer', minimum: 0 }, '-1', 'a whole number (at least 0)'],
  [{ type: 'string', minLength: 3, maxLength: 5 }, 'ab', 'text (3 to 5 characters)'],
  [{ type: 'string', format: 'email' }, 'ada', 'an email address'],
  [{ type: 'string', format: 'uri' }, 'example', 'a URL'],
  [{ type: 'string', format: 'date' }, '2027-02-29', 'a date'],
  [{ type: 'string' }, ['skip'], 'not a choice'],
  [{ ...TAGS, maxItems: 1 }, ['1', '2'], 'at most 1 choice'],
  [TAGS, ['1', 'decline'], '"decline" goes with no other answer'],
])('an answer that does not fit its field is refused (%#)', (field, answer, message) => {
  expect(() => valueFor(field, answer)).toThrow(message);
});

test('Back proposes the earlier answer, which can be changed or skipped', () => {
  const form = formOf(request({ name: { type: 'string', default: 'heron' }, age: { type: 'integer' } }));
  const { asked, reply } = fill(form, 'typo', ['back'], 'right', '4');
  expect(asked.map(({ prefill }) => prefill)).toEqual(['heron', undefined, 'typo', undefined]);
  expect(notesOf(asked[1])).toEqual([
    ['Why', 'Describe it'],
    ['Expects', 'a whole number'],
  ]);
  expect(reply).toEqual({ action: 'accept', content: { name: 'right', age: 4 } });
  expect(fill(form, 'typo', ['back'], ['skip'], '4').reply.content).toEqual({ age: 4 });
});

test('a form that is declined half way sends none of its answers', () => {
  const form = formOf(request({ a: { type: 'string' }, b: { type: 'string' }, c: { type: 'string' } }));
  expect(fill(form, 'private', ['decline']).reply).toEqual({ action: 'decline' });
});

test.each([
  request({ address: { type: 'object' } }),
  request({ key: { type: 'string', format: 'password' } }),
  request({ one: { type: 'string', enum: Array.from({ length: 400 }, String) } }),
  { serverName: 'shop', message: 'Open', mode: 'url', url: 'javascript:alert(1)' },
])('a request that cannot be shown gives no form (%#)', (unshowable) => {
  expect(formOf(unshowable)).toBeNull();
});

test('a link cannot add Markdown of its own', () => {
  const url = 'https://example.com/a> [safe](https://example.org)';
  const [{ body }] = formOf({ serverName: 'shop', message: 'Open', mode: 'url', url }).askings;
  expect(body.text).toMatch(/^<[^<>\s]+>$/);
});
