// Says in plain words why a value was refused. It imports only Zod's types, so that a page can use it.
import type { ZodError } from 'zod';

type Issue = ZodError['issues'][number];

const UNITS: Record<string, string> = { string: ' characters', array: ' items' };

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
};

/** How each of Zod's own messages begins. Any other was written in a schema, and is plain already. */
const ZODS_OWN = /^(Invalid|Too (big|small)|Unrecognized)\b/;

const quoted = (values: readonly unknown[], type: Intl.ListFormatType): string =>
  new Intl.ListFormat('en-GB', { type }).format(values.map((value) => String(JSON.stringify(value))));

function inPlainWords(issue: Issue): string {
  if (!ZODS_OWN.test(issue.message)) return issue.message;
  switch (issue.code) {
    case 'too_big':
      return `${issue.inclusive === false ? 'less than' : 'at most'} ${issue.maximum}${UNITS[issue.origin] ?? ''}`;
    case 'too_small': {
      const unit = UNITS[issue.origin] ?? '';
      if (unit && issue.minimum === 1) return 'must not be empty';
      return `${issue.inclusive === false ? 'more than' : 'at least'} ${issue.minimum}${unit}`;
    }
    case 'invalid_type':
      return issue.message.endsWith('received undefined')
        ? 'is missing'
        : `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be ${quoted(issue.values, 'disjunction')}`;
    case 'unrecognized_keys':
      return `${quoted(issue.keys, 'conjunction')} ${issue.keys.length > 1 ? 'are' : 'is'} not known`;
    case 'invalid_key':
      return 'is not a valid name';
    case 'invalid_format':
      return 'pattern' in issue && issue.format === 'regex'
        ? `must match ${issue.pattern}`
        : `is not a valid ${issue.format}`;
    default:
      return 'has none of the forms that it may have';
  }
}

export const isValidationError = (error: unknown): error is ZodError =>
  error instanceof Error && error.name === 'ZodError';

/** `push_after_seconds` as `Push after seconds`. */
export const fieldInWords = (path: PropertyKey[]): string =>
  (path.findLast((key) => typeof key === 'string') ?? '')
    .replaceAll('_', ' ')
    .replace(/^./, (first) => first.toUpperCase());

/** The first validation error, after the name of its field. */
export function firstIssue({ issues: [issue] }: ZodError, nameOf = (path: PropertyKey[]) => path.join('.')): string {
  return issue ? [nameOf(issue.path), inPlainWords(issue)].filter(Boolean).join(': ') : 'is not valid';
}
