// Says in words what a question expects. This file has no zod, because the CLI and the window load it at start-up.
import type { Expected } from './questions';

const NOUNS: Record<Expected['type'], string> = {
  text: 'text',
  number: 'a number',
  integer: 'a whole number',
  email: 'an email address',
  uri: 'a URL, such as https://example.com',
  date: 'a date, such as 2030-12-31',
  'date-time': 'a date and time, such as 2030-12-31T18:00:00Z',
  choices: 'choices',
};

function rangeOf({ min, max }: Expected): string {
  if (min === undefined) return max === undefined ? '' : `at most ${max}`;
  if (max === undefined) return `at least ${min}`;
  return min === max ? `exactly ${min}` : `${min} to ${max}`;
}

/** Such as `a whole number (1 to 10)`. */
export function expectedInWords(expected: Expected): string {
  const { type, min, max } = expected;
  const [noun, range] = [NOUNS[type], rangeOf(expected)];
  if (!range) return noun;
  const plural = (max ?? min) === 1 ? '' : 's';
  if (type === 'choices') return `${range} choice${plural}`;
  return type === 'number' || type === 'integer' ? `${noun} (${range})` : `${noun} (${range} character${plural})`;
}
