// Codex's failures, in words for the user.
import * as z from 'zod';
import { causeOf } from '../../shared/cause';

export const errorSchema = z.object({
  message: z.string(),
  additionalDetails: z.string().nullish(),
  codexErrorInfo: z.unknown().optional(),
});
export type TurnError = z.infer<typeof errorSchema>;

export const howToSignIn = (label: string): string =>
  `${label} is not signed in. Run \`codex login\` in a terminal, then retry.`;

export function failureOf({ message, codexErrorInfo }: TurnError, label: string): string {
  return codexErrorInfo === 'unauthorized' ? `${howToSignIn(label)} (${causeOf(message)})` : causeOf(message);
}

export const retryCauseOf = ({ message, additionalDetails }: TurnError): string =>
  additionalDetails ? `${causeOf(additionalDetails)} (${message})` : causeOf(message);
