// Cursor's ACP dialect, written from its documentation. A question or a plan blocks the turn until it is answered.
import * as z from 'zod';
import { ALLOW, DENY } from '../../../../protocol/choices';
import type { Asking } from '../../../../protocol/questions';
import { asDetail } from '../../../../protocol/text';
import { acpDriver } from '../../shared/chat/acp';
import { todosOf } from '../../shared/chat/acp/calls';
import type { MakeDialect } from '../../shared/chat/acp/dialect';
import { failuresInText } from './failures';

const todoSchema = z.object({ id: z.string(), content: z.string(), status: z.string() });
const todosSchema = z.object({ todos: z.array(todoSchema), merge: z.boolean().optional() });
const planSchema = z.object({ name: z.string().nullish(), plan: z.string(), todos: z.array(todoSchema).nullish() });
const questionsSchema = z.object({
  questions: z.array(
    z.object({
      id: z.string(),
      prompt: z.string(),
      options: z.array(z.object({ id: z.string(), label: z.string() })).min(1),
      allowMultiple: z.boolean().optional(),
    }),
  ),
});
const CANCELLED = { outcome: { outcome: 'cancelled' } };

const dialect: MakeDialect = ({ emit }, requests) => {
  const known = new Map<string, z.infer<typeof todoSchema>>();

  function updateTodos({ todos, merge }: z.infer<typeof todosSchema>) {
    if (!merge) known.clear();
    for (const todo of todos) known.set(todo.id, todo);
    emit({ type: 'todos', todos: todosOf([...known.values()]) });
    return { outcome: { outcome: 'accepted', todos: [...known.values()] } };
  }

  async function askQuestions({ questions }: z.infer<typeof questionsSchema>, signal: AbortSignal) {
    const askings = questions.map(
      ({ prompt, options, allowMultiple }): Asking => ({
        kind: 'choice',
        text: prompt,
        choices: options,
        multiple: allowMultiple,
      }),
    );
    const given = await requests.askEach(askings, { signal });
    if (!given) return CANCELLED;
    const answers = questions.map(({ id }, index) => ({ questionId: id, selectedOptionIds: given[index]?.choices }));
    return { outcome: { outcome: 'answered', answers } };
  }

  async function proposePlan({ name, plan, todos }: z.infer<typeof planSchema>, signal: AbortSignal) {
    const asking: Asking = {
      kind: 'permission',
      text: name ? asDetail(`Plan: ${name}`) : 'Approve the plan',
      body: { format: 'markdown', text: plan },
      choices: [ALLOW, DENY],
      takes_text: true,
    };
    const answer = await requests.ask(asking, { signal });
    if (!answer) return CANCELLED;
    if (answer.choices[0] !== ALLOW.id) return { outcome: { outcome: 'rejected', reason: answer.text ?? undefined } };
    if (todos) updateTodos({ todos });
    return { outcome: { outcome: 'accepted' } };
  }

  return {
    ...failuresInText(),
    // Without this, `authenticate` opens a browser when the user is signed out.
    env: { NO_OPEN_BROWSER: '1' },
    signIn: 'cursor-agent login',
    extend(app) {
      app
        .onRequest('cursor/ask_question', questionsSchema, ({ params, signal }) => askQuestions(params, signal))
        .onRequest('cursor/create_plan', planSchema, ({ params, signal }) => proposePlan(params, signal))
        // Cursor documents this as a notification, but users report that it arrives as a request. Handle both.
        .onRequest('cursor/update_todos', todosSchema, ({ params }) => updateTodos(params))
        .onNotification('cursor/update_todos', todosSchema, ({ params }) => void updateTodos(params));
    },
  };
};

export const startChat = acpDriver(dialect);
