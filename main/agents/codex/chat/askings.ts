// Turns Codex's requests into questions, and the user's answers into replies to Codex.
import * as z from 'zod';
import { ALLOW, DENY } from '../../../../protocol/choices';
import type { Answer } from '../../../../protocol/questions';
import { shortPath } from '../../../system/short-path';
import { diffOf } from '../../shared/chat/edits';
import { formOf } from '../../shared/chat/forms';
import type { Askings } from '../../shared/chat/requests';
import { choiceAsking, pickedIn } from '../../shared/choices';
import { ALWAYS, asFields, permission, type WiderChoice } from '../../shared/permission';
import { LEAVES_SANDBOX } from '../permission';
import { type Change, editOfChange } from './items';
import { scriptOf } from './script';

export interface Exchange {
  askings: Askings;
  reply(answers: Answer[]): object;
}

const forSession = (detail: string): WiderChoice[] => [{ ...ALWAYS, label: 'Allow for this session', detail }];

const text = z.string().nullish();
const fields = z.record(z.string(), z.unknown());
const commandSchema = z.object({
  command: text,
  cwd: text,
  reason: text,
  networkApprovalContext: z.object({ host: z.string() }).nullish(),
  additionalPermissions: fields.nullish(),
});
const changeSchema = z.object({ itemId: z.string(), reason: text, grantRoot: text });
const permissionsSchema = z.object({ reason: text, permissions: fields });
const option = z.object({ label: z.string(), description: z.string().optional() });
const questionsSchema = z.object({
  questions: z.array(
    z.object({
      id: z.string(),
      question: z.string(),
      isOther: z.boolean().default(false),
      // Secret questions are refused, because answers are stored in the transcript and the inbox.
      isSecret: z.literal(false).optional(),
      options: z
        .array(option)
        .nullish()
        .transform((options) => options ?? []),
    }),
  ),
});
/** Codex asks for an MCP tool's approval with a form that has no fields. */
const confirmationSchema = z.object({
  serverName: z.string(),
  message: z.string(),
  requestedSchema: z.object({ properties: z.strictObject({}).optional() }),
  _meta: z.object({ codex_approval_kind: z.string(), tool_params: fields.optional() }),
});

const choiceIn = ([answer]: Answer[]): string => answer?.choices[0] ?? DENY.id;

function decision(answers: Answer[]): object {
  const choice = choiceIn(answers);
  return { decision: choice === ALLOW.id ? 'accept' : choice === ALWAYS.id ? 'acceptForSession' : 'decline' };
}

function aboutCommand(params: z.infer<typeof commandSchema>): Exchange {
  const { networkApprovalContext: network, additionalPermissions: extra } = params;
  const script = scriptOf(params.command ?? '');
  const summary = network ? `Connect to: ${network.host}` : `Run${extra ? ' with more access' : ''}: ${script}`;
  const body = extra ? asFields({ command: script, ...extra }) : ({ format: 'command', text: script } as const);
  const asking = permission(summary, body, {
    grants: network || extra ? null : LEAVES_SANDBOX,
    wider: forSession(network ? `Later connections to ${network.host}` : 'Later runs of the same command'),
    reason: params.reason,
    runsIn: params.cwd,
  });
  return { askings: [asking], reply: decision };
}

function aboutChanges({ reason, grantRoot }: z.infer<typeof changeSchema>, changes: Change[], cwd: string): Exchange {
  const edits = changes.map(editOfChange);
  const verb = changes.every(({ kind }) => kind.type === 'delete') ? 'Delete' : 'Edit';
  const grants = grantRoot && `Codex also asks to write anywhere in ${grantRoot} for this session`;
  const wider = forSession(`Later changes to ${grantRoot ?? 'the same files'}`);
  const summary = `${verb}: ${edits.map(({ path }) => shortPath(path, cwd)).join(', ')}`;
  const asking = permission(summary, { format: 'diff', text: diffOf(edits) }, { grants, wider, reason });
  return { askings: [asking], reply: decision };
}

function aboutPermissions({ reason, permissions }: z.infer<typeof permissionsSchema>): Exchange {
  const wanted = Object.fromEntries(Object.entries(permissions).filter(([, value]) => value !== null));
  return {
    askings: [
      permission('Widen the sandbox', asFields(wanted), {
        grants: 'This access for every command, until the turn ends',
        wider: forSession('The same access in later turns too'),
        reason,
      }),
    ],
    reply: (answers) => ({
      permissions: choiceIn(answers) === DENY.id ? {} : wanted,
      scope: choiceIn(answers) === ALWAYS.id ? 'session' : 'turn',
    }),
  };
}

const aboutQuestions = ({ questions }: z.infer<typeof questionsSchema>): Exchange => ({
  askings: questions.map((question) => choiceAsking(question, { ownWords: question.isOther })),
  reply: (answers) => ({
    answers: Object.fromEntries(questions.map((one, index) => [one.id, { answers: pickedIn(one, answers[index]) }])),
  }),
});

const aboutConfirmation = ({ serverName, message, _meta }: z.infer<typeof confirmationSchema>): Exchange => ({
  askings: [permission(`${serverName}: ${message}`, asFields({ message, ..._meta.tool_params }))],
  reply: (answers) => (choiceIn(answers) === ALLOW.id ? { action: 'accept', content: {} } : { action: 'decline' }),
});

function aboutElicitation(params: unknown): Exchange {
  const confirmation = confirmationSchema.safeParse(params).data;
  const exchange = confirmation ? aboutConfirmation(confirmation) : formOf(params);
  if (!exchange) throw new Error('The form has a field that cannot be shown.');
  return exchange;
}

/**
 * Throws for a request that a chat cannot show. A request to change files has no diff, so `changesOf` looks it up in
 * the earlier item.
 */
export function exchangeOf(
  method: string,
  params: unknown,
  cwd: string,
  changesOf: (item: string) => Change[] | undefined,
): Exchange {
  switch (method) {
    case 'item/commandExecution/requestApproval':
      return aboutCommand(commandSchema.parse(params));
    case 'item/fileChange/requestApproval': {
      const request = changeSchema.parse(params);
      const changes = changesOf(request.itemId);
      if (!changes) throw new Error('The change was never shown.');
      return aboutChanges(request, changes, cwd);
    }
    case 'item/permissions/requestApproval':
      return aboutPermissions(permissionsSchema.parse(params));
    case 'item/tool/requestUserInput':
      return aboutQuestions(questionsSchema.parse(params));
    case 'mcpServer/elicitation/request':
      return aboutElicitation(params);
    default:
      throw new Error('Unknown request.');
  }
}
