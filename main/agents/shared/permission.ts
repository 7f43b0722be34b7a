// Builds the questions that ask the user for a permission.
import { ALLOW, DENY } from '../../../protocol/choices';
import { type Answer, type Asking, type Choice, MAX_CHOICE_DETAIL_CHARS } from '../../../protocol/questions';
import { asDetail } from '../../../protocol/text';

export type Body = NonNullable<Asking['body']>;

/** A choice that allows more than the one request. It must state its scope in `detail`. */
export type WiderChoice = Choice & { detail: string };

export const ALWAYS: Choice = { id: 'always', label: 'Always allow' };

interface PermissionOptions {
  /** What a plain Allow grants that the summary and the body do not show. */
  grants?: string | null;
  wider?: WiderChoice[];
  reason?: string | null;
  runsIn?: string | null;
}

/** A scope that is too long to show whole cannot be offered. */
const canBeShown = ({ detail }: WiderChoice): boolean => detail.length <= MAX_CHOICE_DETAIL_CHARS;

/** Builds the question for a permission request. Its summary may be truncated, but its body never is. */
export const permission = (
  summary: string,
  body: Body | undefined,
  { grants, wider = [], reason, runsIn }: PermissionOptions = {},
): Asking => ({
  kind: 'permission',
  text: asDetail(summary),
  ...(body && { body }),
  ...(reason?.trim() && { reason: reason.trim() }),
  ...(runsIn && { runs_in: runsIn }),
  choices: [grants ? { ...ALLOW, detail: grants } : ALLOW, ...wider.filter(canBeShown), DENY],
  takes_text: true,
});

/** `grants` says what the agent may do once its plan is approved. */
export const planApproval = (plan: string, grants: string, wider: WiderChoice[] = []): Asking => ({
  ...permission('Approve the plan', { format: 'markdown', text: plan }),
  choices: [{ ...ALLOW, label: 'Approve', detail: grants }, ...wider, { ...DENY, label: 'Keep planning' }],
});

/** Shows a tool's input as JSON, where there is no better format for it. */
export const asFields = (input: object): Body | undefined =>
  Object.keys(input).length > 0 ? { format: 'text', text: JSON.stringify(input, null, 2) } : undefined;

/** The message that tells the model about a denial. */
export const denialOf = (answer: Answer | undefined): string =>
  answer?.text ? `The user denied this, and said: ${answer.text}` : 'The user denied this.';
