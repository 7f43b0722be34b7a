// OpenCode, and Kilo. A decision is the body of the reply that the plugin posts.
import * as z from 'zod';
import { ALLOW } from '../../../protocol/choices';
import { type Asking, MAX_CHOICE_DETAIL_CHARS } from '../../../protocol/questions';
import { choiceAsking, optionsQuestionSchema, pickedIn } from '../../agents/choices';
import { ALWAYS, asFields, type Body, permission } from '../../agents/permission';
import type { Dialect, Exchange } from '../exchange';

const permissionSchema = z.object({
  permission: z.string(),
  patterns: z.array(z.string()).default([]),
  metadata: z.record(z.string(), z.unknown()).default({}),
  always: z.array(z.string()).default([]),
});
type Permission = z.infer<typeof permissionSchema>;

const questionsSchema = z.object({
  questions: z.array(
    optionsQuestionSchema.extend({ multiple: z.boolean().optional(), custom: z.boolean().optional() }),
  ),
});

const REPLIES = new Map([
  [ALLOW.id, 'once'],
  [ALWAYS.id, 'always'],
]);

function bodyOf({ permission: kind, patterns, metadata }: Permission): Body | undefined {
  const { command, diff } = metadata;
  if (kind === 'bash') return { format: 'command', text: typeof command === 'string' ? command : patterns.join('\n') };
  if (kind === 'edit' && typeof diff === 'string') return { format: 'diff', text: diff };
  return asFields({ ...metadata, patterns });
}

function askingOf(request: Permission, summary: string, lasting: string): Asking {
  const rules = request.always.map((pattern) => `${request.permission}(${pattern})`).join(', ');
  const detail = `${rules} ${lasting}`;
  const isOffered = rules && !request.metadata.disableAlways && detail.length <= MAX_CHOICE_DETAIL_CHARS;
  return permission(summary, bodyOf(request), isOffered ? [{ ...ALWAYS, detail }] : []);
}

/** Kilo takes an approval of these only from its own dialog. */
const isSensitive = ({ metadata }: Permission) => metadata.skillShell === true || metadata.sandboxEscalation === true;

const permissionExchange = (asking: Asking): Exchange => ({
  askings: [asking],
  decide: ([answer]) => ({
    reply: REPLIES.get(answer?.choices[0] ?? '') ?? 'reject',
    message: answer?.text ?? undefined,
  }),
});

const questionExchange = ({ questions }: z.infer<typeof questionsSchema>): Exchange => ({
  askings: questions.map((one) => choiceAsking(one, { multiple: one.multiple, ownWords: one.custom })),
  decide: (answers) => ({ answers: questions.map((one, index) => pickedIn(one, answers[index])) }),
});

/** `lasting` says how far "always" reaches. */
const dialect = (lasting: string): Dialect => ({
  read({ type, properties }, summary) {
    if (type === 'question.asked') return questionExchange(questionsSchema.parse(properties));
    const request = type === 'permission.asked' && permissionSchema.parse(properties);
    return request && !isSensitive(request) ? permissionExchange(askingOf(request, summary, lasting)) : null;
  },
});

export const opencodeDialect = dialect('until OpenCode is restarted');
export const kiloDialect = dialect("in every project, saved in Kilo's settings");
