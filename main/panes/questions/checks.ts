// Checks that a question can be answered at all, and that an answer fits its question.

import * as z from 'zod';
import { ALLOW, DENY } from '../../../protocol/choices';
import { CodemuxError } from '../../../protocol/errors';
import { expectedInWords } from '../../../protocol/expected';
import { type Answer, type Asking, askingSchema, type Expected } from '../../../protocol/questions';
import { spelledOut } from '../../../protocol/text';

const invalid = (message: string) => new CodemuxError('invalid_request', message);

export function checkAsking(given: Asking): Asking {
  const asking = askingSchema.parse(given);
  const ids = asking.choices.map(({ id }) => id);
  const twice = ids.find((id, index) => ids.indexOf(id) < index);
  if (twice) throw invalid(`two choices have the id "${twice}"; give each its own`);
  if (asking.kind === 'text' && asking.choices.some(({ secondary }) => !secondary)) {
    throw invalid('a text question has no choices');
  }
  if (asking.kind === 'choice' && ids.length === 0) throw invalid('a choice needs something to choose from');
  if (asking.kind === 'permission' && (asking.multiple || ![ALLOW, DENY].every(({ id }) => ids.includes(id)))) {
    throw invalid('a permission needs the choices "allow" and "deny", and takes only one');
  }
  return asking;
}

/** Spells out invisible characters, so that the user approves exactly what they read. */
export const withNothingInvisible = ({ text, body, reason, runs_in, prefill, choices, ...rest }: Asking): Asking => ({
  ...rest,
  text: spelledOut(text),
  ...(body && { body: { ...body, text: spelledOut(body.text) } }),
  ...(reason && { reason: spelledOut(reason) }),
  ...(runs_in && { runs_in: spelledOut(runs_in) }),
  ...(prefill && { prefill: spelledOut(prefill) }),
  choices: choices.map(({ label, detail, ...choice }) => ({
    ...choice,
    label: spelledOut(label),
    ...(detail && { detail: spelledOut(detail) }),
  })),
});

const FORMATS: Partial<Record<Expected['type'], z.ZodType>> = {
  number: z
    .string()
    .regex(/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i)
    .transform(Number)
    .pipe(z.number()),
  integer: z
    .string()
    .regex(/^[-+]?\d+$/)
    .transform(Number)
    .pipe(z.int()),
  email: z.email(),
  uri: z.url(),
  date: z.iso.date(),
  'date-time': z.iso.datetime({ offset: true }),
};

function isAsExpected({ type, min = -Infinity, max = Infinity }: Expected, { choices, text }: Answer): boolean {
  const isNumber = type === 'number' || type === 'integer';
  const size = type === 'choices' ? choices.length : isNumber ? Number(text) : [...(text ?? '')].length;
  return FORMATS[type]?.safeParse(text).success !== false && size >= min && size <= max;
}

export function checkAnswer({ kind, choices: offered, multiple, takes_text, expects }: Asking, given: Answer): Answer {
  const choices = [...new Set(given.choices)];
  const text = given.text?.trim() || null;
  const ids = offered.map(({ id }) => id);
  const remedy = kind === 'text' ? 'answer in words' : `answer with one of: ${ids.join(', ')}`;
  const unknown = choices.find((id) => !ids.includes(id));
  if (unknown) throw invalid(`"${unknown}" is not a choice of this question; ${remedy}`);
  if (choices.length > 1 && !multiple) throw invalid(`this question takes one choice; ${remedy}`);
  const secondary = offered.find(({ id, secondary }) => secondary && choices.includes(id));
  if (secondary && (text || choices.length > 1)) throw invalid(`"${secondary.id}" goes with no other answer`);
  const takesText = kind === 'text' || (takes_text && (kind === 'choice' || choices[0] === DENY.id));
  if (text && !takesText) throw invalid(`this answer takes no words; ${remedy}`);
  if (!text && choices.length === 0) throw invalid(`the answer is empty; ${remedy}`);
  if (expects && !secondary && !isAsExpected(expects, { choices, text })) {
    throw invalid(`this question expects ${expectedInWords(expects)}`);
  }
  return { choices, text };
}

/** An answer as text: the labels of the chosen options, and then the user's own words. */
export const answerInWords = ({ choices }: Asking, answer: Answer): string =>
  [choices.flatMap(({ id, label }) => (answer.choices.includes(id) ? label : [])).join(', '), answer.text]
    .filter(Boolean)
    .join(': ');
