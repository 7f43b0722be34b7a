import { expect, test } from 'vitest';
import { consoleText } from './console-text';

const string = (value) => ({ type: 'string', value });
const number = { type: 'number', value: 1, description: '1' };

test('placeholders take their values, styles are dropped, and the rest follows', () => {
  const values = [string('%c%s has %d'), string('color: red'), string('Cart'), number, { type: 'undefined' }];
  expect(consoleText(values)).toBe('Cart has 1 undefined');
  expect(consoleText([string('100%s')])).toBe('100%s');
});

test('an object shows its first fields, and an error its stack', () => {
  const properties = [{ name: 'name', type: 'string', value: 'Ada' }];
  const object = { type: 'object', description: 'Object', preview: { properties, overflow: true } };
  const error = { ...object, subtype: 'error', description: 'Error: No\n    at buy' };
  expect(consoleText([object, error])).toBe('{name: "Ada", …} Error: No\n    at buy');
});
