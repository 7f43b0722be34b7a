// Turns a tool call for which Claude needs the user's answer into questions, and turns the answers into the decision
// that is sent back to Claude. Both hooks and chats use this file.
import * as z from 'zod';
import { ALLOW } from '../../../protocol/choices';
import type { Answer, Asking } from '../../../protocol/questions';
import { choiceAsking, optionsQuestionSchema, pickedIn } from '../shared/choices';
import { ALWAYS, asFields, type Body, denialOf, permission, planApproval } from '../shared/permission';
import { diffOf, type ReadFile } from './diff';
import { type Grant, grantsIn, inWords } from './grants';
import { questionOf } from './question';

export interface ToolRequest {
  tool: string;
  input: Record<string, unknown>;
  cwd?: string;
  /** The permission updates that Claude suggests. */
  suggestions?: unknown;
  /** Why Claude's own permission checks want the user to be asked. */
  cause?: string;
}

export type Decision =
  | { behavior: 'allow'; updatedInput: Record<string, unknown>; updatedPermissions?: (Grant | typeof ASK_FIRST)[] }
  | { behavior: 'deny'; message: string };

const COMMAND_TOOLS = ['Bash', 'PowerShell', 'Monitor'];
const ACCEPT_EDITS: Grant = { type: 'setMode', mode: 'acceptEdits', destination: 'session' };
/**
 * A permission update that selects Claude's default permission mode. Without it, approving a plan restores the mode
 * from before the plan. The permission request does not name that mode, so Codemux could not tell the user what
 * approving allows.
 */
const ASK_FIRST = { type: 'setMode', mode: 'default', destination: 'session' } as const;
const LEAVES_PLAN_MODE = 'Leaves plan mode, and asks before edits and commands';

const questionsSchema = z.array(optionsQuestionSchema.extend({ multiSelect: z.boolean().optional() }));

const questionsIn = ({ input }: ToolRequest) => questionsSchema.safeParse(input.questions).data ?? [];

const grantsOf = ({ tool, suggestions }: ToolRequest): Grant[] =>
  tool === 'ExitPlanMode' ? [ACCEPT_EDITS] : grantsIn(suggestions);

function bodyOf({ tool, input }: ToolRequest, read: ReadFile): Body | undefined {
  if (COMMAND_TOOLS.includes(tool) && typeof input.command === 'string')
    return { format: 'command', text: input.command };
  const diff = diffOf(tool, input, read);
  return diff ? { format: 'diff', text: diff } : asFields(input);
}

function toolAsking(request: ToolRequest, read: ReadFile): Asking {
  const { tool, input, cwd, cause } = request;
  const { text } = questionOf({ tool_name: tool, tool_input: input, cwd });
  const caveat =
    (input.dangerouslyDisableSandbox === true && ' outside the sandbox') ||
    (input.replace_all === true && ' every match');
  const detail = inWords(grantsOf(request));
  const purpose = COMMAND_TOOLS.includes(tool) && typeof input.description === 'string' && input.description;
  return permission(caveat ? text.replace(':', `${caveat}:`) : text, bodyOf(request, read), {
    grants: tool === 'ExitPlanMode' ? LEAVES_PLAN_MODE : null,
    wider: detail ? [{ ...ALWAYS, detail }] : [],
    reason: [purpose, cause].filter(Boolean).join(' · '),
  });
}

const planAsking = (plan: string): Asking =>
  planApproval(plan, LEAVES_PLAN_MODE, [
    { ...ALWAYS, label: 'Approve and accept edits', detail: inWords([ACCEPT_EDITS]) },
  ]);

/**
 * The questions to ask, one after another. Empty if the request cannot be read. With `read`, a diff includes the
 * surrounding lines of the file.
 */
export function askingsOf(request: ToolRequest, read: ReadFile = () => null): Asking[] {
  const { tool, input } = request;
  if (tool === 'AskUserQuestion') {
    return questionsIn(request).map((question) => choiceAsking(question, { multiple: question.multiSelect }));
  }
  return [
    tool === 'ExitPlanMode' && typeof input.plan === 'string' ? planAsking(input.plan) : toolAsking(request, read),
  ];
}

/**
 * Takes one answer for each question of `askingsOf`. Every approval sends the input back, because Claude ignores a
 * plan's approval without it.
 */
export function decisionOf(request: ToolRequest, answers: Answer[]): Decision {
  const { tool, input } = request;
  if (tool === 'AskUserQuestion') {
    const entries = questionsIn(request).map((one, index) => [one.question, pickedIn(one, answers[index]).join(', ')]);
    return { behavior: 'allow', updatedInput: { ...input, answers: Object.fromEntries(entries) } };
  }
  const choice = answers[0]?.choices[0];
  if (choice === ALLOW.id && tool === 'ExitPlanMode')
    return { behavior: 'allow', updatedInput: input, updatedPermissions: [ASK_FIRST] };
  if (choice === ALLOW.id) return { behavior: 'allow', updatedInput: input };
  if (choice === ALWAYS.id) return { behavior: 'allow', updatedInput: input, updatedPermissions: grantsOf(request) };
  return { behavior: 'deny', message: denialOf(answers[0]) };
}
