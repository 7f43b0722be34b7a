// Whether a question can be answered at all, and whether an answer fits it.

import { ALLOW, DENY } from '../../../protocol/choices';
import { CodemuxError } from '../../../protocol/errors';
import { type Answer, type Asking, askingSchema } from '../../../protocol/questions';
import { spelledOut } from '../../../protocol/text';

const misfit = (message: string) => new CodemuxError('invalid_request', message);

export function checkAsking(given: Asking): Asking {
  const asking = askingSchema.parse(given);
  const ids = asking.choices.map(({ id }) => id);
  const twice = ids.find((id, index) => ids.indexOf(id) < index);
  if (twice) throw misfit(`two choices have the id "${twice}"; give each its own`);
  if (asking.kind === 'text' && ids.length > 0) throw misfit('a text question has no choices');
  if (asking.kind === 'choice' && ids.length === 0) throw misfit('a choice needs something to choose from');
  if (asking.kind === 'permission' && (asking.multiple || ![ALLOW, DENY].every(({ id }) => ids.includes(id)))) {
    throw misfit('a permission needs the choices "allow" and "deny", and takes only one');
  }
  return asking;
}

/** What is approved must be what is read, so nothing in it may be invisible. */
export const legible = ({ text, body, reason, runs_in, choices, ...rest }: Asking): Asking => ({
  ...rest,
  text: spelledOut(text),
  ...(body && { body: { ...body, text: spelledOut(body.text) } }),
  ...(reason && { reason: spelledOut(reason) }),
  ...(runs_in && { runs_in: spelledOut(runs_in) }),
  choices: choices.map(({ id, label, detail }) => ({
    id,
    label: spelledOut(label),
    ...(detail && { detail: spelledOut(detail) }),
  })),
});

export function checkAnswer({ kind, choices: offered, multiple, takes_text }: Asking, given: Answer): Answer {
  const choices = [...new Set(given.choices)];
  const text = given.text?.trim() || null;
  const ids = offered.map(({ id }) => id);
  const remedy = kind === 'text' ? 'answer in words' : `answer with one of: ${ids.join(', ')}`;
  const unknown = choices.find((id) => !ids.includes(id));
  if (unknown) throw misfit(`"${unknown}" is not a choice of this question; ${remedy}`);
  if (choices.length > 1 && !multiple) throw misfit(`this question takes one choice; ${remedy}`);
  const takesText = kind === 'text' || (takes_text && (kind === 'choice' || choices[0] === DENY.id));
  if (text && !takesText) throw misfit(`this answer takes no words; ${remedy}`);
  if (!text && choices.length === 0) throw misfit(`the answer is empty; ${remedy}`);
  return { choices, text };
}

/** As the user would say it: the labels of the choices, then the words. */
export const answerInWords = ({ choices }: Asking, answer: Answer): string =>
  [choices.flatMap(({ id, label }) => (answer.choices.includes(id) ? label : [])).join(', '), answer.text]
    .filter(Boolean)
    .join(': ');
