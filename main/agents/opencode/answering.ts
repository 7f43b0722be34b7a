// Answers OpenCode and Kilo. A decision is the body of the reply that Codemux's plugin posts to the agent.
import * as z from 'zod';
import { choiceAsking, optionsQuestionSchema, pickedIn } from '../shared/choices';
import { pathAt } from '../shared/payload';
import type { Exchange, RequestReader } from '../shared/request-reader';
import { askingOf, callInputSchema, type Permission, permissionSchema, replyBodyOf } from './permission';
import { isV2Event } from './v2/events';
import { v2ExchangeOf } from './v2/requests';
import type { Variant } from './variant';

const questionsSchema = z.object({
  questions: z.array(
    optionsQuestionSchema.extend({ multiple: z.boolean().optional(), custom: z.boolean().optional() }),
  ),
});

/** Whether this is a permission request that Kilo lets the user approve only in Kilo's own dialog. */
const isSensitive = ({ metadata }: Permission) => metadata.skillShell === true || metadata.sandboxEscalation === true;

const questionExchange = ({ questions }: z.infer<typeof questionsSchema>): Exchange => ({
  askings: questions.map((one) => choiceAsking(one, { multiple: one.multiple, ownWords: one.custom })),
  decide: (answers) => ({ answers: questions.map((one, index) => pickedIn(one, answers[index])) }),
});

export const opencodeRequestReader = (variant: Variant): RequestReader => ({
  read(payload) {
    if (isV2Event(payload)) return v2ExchangeOf(payload);
    const { type, properties, tool_input } = payload;
    if (type === 'question.asked') return questionExchange(questionsSchema.parse(properties));
    const request = type === 'permission.asked' && permissionSchema.parse(properties);
    if (!request || isSensitive(request)) return null;
    return {
      askings: [askingOf(request, variant, pathAt(payload, 'cwd') ?? undefined, callInputSchema.parse(tool_input))],
      decide: ([answer]) => replyBodyOf(answer),
    };
  },
});
