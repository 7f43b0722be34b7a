// A question with options, in the shape that Claude Code and OpenCode share, and the answer to it.
import * as z from 'zod';
import { type Answer, type Asking, type Choice, MAX_CHOICE_LABEL_CHARS } from '../../../protocol/questions';
import { oneLine } from '../../../protocol/text';

export const optionsQuestionSchema = z.object({
  question: z.string(),
  options: z
    .array(z.object({ label: z.string(), description: z.string().optional(), preview: z.string().optional() }))
    .default([]),
});
type OptionsQuestion = z.infer<typeof optionsQuestionSchema>;

/** The choices are numbered, as in the agents' own dialogs. */
export function choiceAsking({ question, options }: OptionsQuestion, { multiple = false, ownWords = true }): Asking {
  if (options.length === 0) return { kind: 'text', text: question, choices: [] };
  const previews = options.flatMap(({ label, preview }) => (preview ? `${label}\n\n${preview}` : []));
  return {
    kind: 'choice',
    text: question,
    ...(previews.length > 0 && { body: { format: 'text', text: previews.join('\n\n') } }),
    choices: options.map(({ label, description }, index) => ({
      id: String(index + 1),
      label,
      ...(description && { detail: description }),
    })),
    multiple,
    takes_text: ownWords,
  };
}

/** Choices with the ids 1, 2 and so on. A label that is too long for a button is given whole as the detail. */
export const numberedChoices = (labels: string[]): Choice[] =>
  labels.map((label, index) => ({
    id: String(index + 1),
    label: oneLine(label, MAX_CHOICE_LABEL_CHARS) || '(empty)',
    ...(label.length > MAX_CHOICE_LABEL_CHARS && { detail: label }),
  }));

/** The labels that were picked, as the agent wrote them, and then the user's own words. */
export const pickedIn = ({ options }: OptionsQuestion, answer: Answer | undefined): string[] => [
  ...options.flatMap(({ label }, index) => (answer?.choices.includes(String(index + 1)) ? label : [])),
  ...(answer?.text ? [answer.text] : []),
];
