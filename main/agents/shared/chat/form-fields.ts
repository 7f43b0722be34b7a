// The fields of an MCP server's form, read from the subset of JSON Schema that MCP allows.
import * as z from 'zod';
import type { Answer, Asking, Choice } from '../../../../protocol/questions';
import { numberedChoices } from '../choices';

export type Value = string | number | boolean | string[];

export interface Field {
  title?: string;
  description?: string;
  default?: Value;
  /** How to ask for the field, with `start` as the value that is proposed. */
  asking(start: Value | undefined): Omit<Asking, 'text'>;
  valueIn(answer: Answer): Value;
}

/** Agents that pass a form on write null for what it leaves out. */
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  schema.nullish().transform((value) => value ?? undefined);
const bound = optional(z.number());
const labelled = z.object({ title: optional(z.string()), description: optional(z.string()) });

const titledSchema = z.array(z.object({ const: z.string(), title: optional(z.string()) }));
const optionsSchema = z.union([
  z
    .object({ enum: z.array(z.string()), enumNames: optional(z.array(z.string())) })
    .transform((list) => list.enum.map((value, index) => ({ const: value, title: list.enumNames?.[index] }))),
  z.object({ oneOf: titledSchema }).transform(({ oneOf }) => oneOf),
  z.object({ anyOf: titledSchema }).transform(({ anyOf }) => anyOf),
]);
type Options = z.infer<typeof titledSchema>;

const proposing = (choices: Choice[], isProposed: (index: number) => boolean): Choice[] =>
  choices.map((choice, index) => (isProposed(index) ? { detail: 'Suggested', ...choice } : choice));

function choicesOf(options: Options, start: Value | undefined): Choice[] {
  const proposed: unknown[] = [start].flat();
  const choices = numberedChoices(options.map((option) => option.title ?? option.const));
  return proposing(choices, (index) => proposed.includes(options[index]?.const));
}

const pickedIn = (options: Options, { choices }: Answer): string[] =>
  options.filter((_, index) => choices.includes(String(index + 1))).map((option) => option.const);

const typed = (expects: Asking['expects'], start: Value | undefined): Omit<Asking, 'text'> => ({
  kind: 'text',
  choices: [],
  expects,
  prefill: start?.toString(),
});

const YES_OR_NO = [
  { id: 'yes', label: 'Yes' },
  { id: 'no', label: 'No' },
];

const booleanSchema = labelled.extend({ type: z.literal('boolean'), default: optional(z.boolean()) }).transform(
  (field): Field => ({
    ...field,
    asking: (start) => ({ kind: 'choice', choices: proposing(YES_OR_NO, (index) => start === (index === 0)) }),
    valueIn: ({ choices }) => choices[0] === 'yes',
  }),
);

const numberSchema = labelled
  .extend({ type: z.enum(['number', 'integer']), minimum: bound, maximum: bound, default: bound })
  .transform(
    ({ type, minimum: min, maximum: max, ...field }): Field => ({
      ...field,
      asking: (start) => typed({ type, min, max }, start),
      valueIn: ({ text }) => Number(text),
    }),
  );

const stringBase = labelled.extend({ type: z.literal('string'), default: optional(z.string()) });

const selectSchema = stringBase.and(optionsSchema.transform((options) => ({ options }))).transform(
  ({ options, ...field }): Field => ({
    ...field,
    asking: (start) => ({ kind: 'choice', choices: choicesOf(options, start) }),
    valueIn: (answer) => pickedIn(options, answer)[0] ?? '',
  }),
);

/** Any other format is refused. That includes `password`, since answers are stored in the transcript and the inbox. */
const textSchema = stringBase
  .extend({ format: optional(z.enum(['email', 'uri', 'date', 'date-time'])), minLength: bound, maxLength: bound })
  .transform(({ format, minLength, maxLength: max, ...field }): Field => {
    // No answer is empty, so a minimum of one character says nothing.
    const min = minLength && minLength > 1 ? minLength : undefined;
    const expects = format || min || max ? ({ type: format ?? 'text', min, max } as const) : undefined;
    return { ...field, asking: (start) => typed(expects, start), valueIn: ({ text }) => text ?? '' };
  });

const NONE: Choice = { id: 'none', label: 'None of these', secondary: true };

const multiSelectSchema = labelled
  .extend({
    type: z.literal('array'),
    items: optionsSchema,
    minItems: bound,
    maxItems: bound,
    default: optional(z.array(z.string())),
  })
  .transform(
    ({ items, minItems: min, maxItems: max, ...field }): Field => ({
      ...field,
      asking: (start) => ({
        kind: 'choice',
        multiple: true,
        choices: [...choicesOf(items, start), ...(min ? [] : [NONE])],
        expects: min || max ? { type: 'choices', min, max } : undefined,
      }),
      valueIn: (answer) => pickedIn(items, answer),
    }),
  );

export const fieldSchema = z.union([booleanSchema, numberSchema, selectSchema, textSchema, multiSelectSchema]);
