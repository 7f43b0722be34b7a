// What an agent can ask of the user, and the inbox that remembers it.
import * as z from 'zod';
import { MAX_ANSWER_CHARS } from './limits';
import { action, caller, callerAndAgent, id, returning, targeted, timeout_ms } from './method-parts';

/** A longer request is too long to read before answering, so it is left to the agent's own dialog. */
export const MAX_BODY_CHARS = 200_000;
/** Enough for a form's list of countries. */
const MAX_CHOICES = 300;
export const MAX_CHOICE_LABEL_CHARS = 500;
const MAX_PATH_CHARS = 4096;
export const MAX_CHOICE_DETAIL_CHARS = 2000;
export const MAX_PENDING = 200;

const choiceSchema = z.object({
  id,
  label: z.string().min(1).max(MAX_CHOICE_LABEL_CHARS),
  detail: z.string().max(MAX_CHOICE_DETAIL_CHARS).optional(),
  /** A way to leave the question, such as Skip or Cancel. It is picked alone, and a text question may have it too. */
  secondary: z.boolean().optional(),
});
export type Choice = z.infer<typeof choiceSchema>;

const expectedSchema = z.object({
  type: z.enum(['text', 'number', 'integer', 'email', 'uri', 'date', 'date-time', 'choices']),
  /** The bounds of a number, of a text's length, or of how many choices are picked. */
  min: z.number().optional(),
  max: z.number().optional(),
});
export type Expected = z.infer<typeof expectedSchema>;

/** What is asked, without who asks it. */
export const askingSchema = z.object({
  kind: z.enum(['permission', 'choice', 'text']),
  /** The question, or the summary of a permission request, such as `Run: npm test`. */
  text: z.string().trim().min(1).max(MAX_BODY_CHARS),
  /** The whole of what is being decided. A `diff` is in the unified format. */
  body: z
    .object({ format: z.enum(['command', 'diff', 'markdown', 'text']), text: z.string().max(MAX_BODY_CHARS) })
    .optional(),
  /** Why the agent asks, in its own words. */
  reason: z.string().max(MAX_BODY_CHARS).optional(),
  /** The folder that the command would run in, if that is not the asker's own. */
  runs_in: z.string().max(MAX_PATH_CHARS).optional(),
  choices: z.array(choiceSchema).max(MAX_CHOICES).default([]),
  /** Several choices may be picked. */
  multiple: z.boolean().optional(),
  /** Free text is accepted too: in place of a choice, or with `deny` as its reason. */
  takes_text: z.boolean().optional(),
  /** Any other answer is refused, and the question stays pending. */
  expects: expectedSchema.optional(),
  /** The text that the answer's field starts with. */
  prefill: z.string().max(MAX_ANSWER_CHARS).optional(),
  /** An agent may not answer this, since it may stand for an approval. That holds for every permission anyway. */
  user_only: z.boolean().optional(),
});
export type Asking = z.infer<typeof askingSchema>;

export interface Asker {
  /** Null for an agent in another terminal. */
  pane_id: string | null;
  /** The bus key of an agent in another terminal. */
  key: string | null;
  agent: string | null;
  /** The subagent that asks, by its description or type. */
  subagent?: string;
  /** The asking agent's own folder, which may not be its pane's. */
  cwd: string | null;
  /** The agent's own dialog stays hidden until this question is answered or released. */
  hides_dialog: boolean;
  /** Set for `codemux ask`, which shows nothing in its terminal. */
  no_dialog?: true;
}

/** A question never changes, and its id is random and never reused. So an answer applies only to what was shown. */
export interface Question extends Asking, Asker {
  id: string;
  /** The git branch that was checked out when it was asked, in `cwd`. */
  branch?: string;
  /** Unix milliseconds. */
  asked_at: number;
  expires_at: number | null;
}

/** Who asks, and where. */
export type QuestionOrigin = Pick<Question, 'agent' | 'subagent' | 'cwd' | 'branch'>;

const answerSchema = z.object({
  /** The ids of the choices that were picked. */
  choices: z.array(z.string()),
  text: z.string().nullable(),
});
export type Answer = z.infer<typeof answerSchema>;

const UNANSWERED = ['expired', 'cancelled', 'superseded'] as const;
export const outcomeSchema = z.union([
  z.object({ state: z.literal('answered'), answer: answerSchema }),
  z.object({ state: z.enum(UNANSWERED) }),
]);
export type QuestionOutcome = z.infer<typeof outcomeSchema>;

export const inboxItemSchema = z.object({
  id,
  kind: z.enum(['notice', 'permission', 'choice', 'text']),
  text: z.string(),
  pane_id: z.string().nullable(),
  agent: z.string().nullable(),
  subagent: z.string().optional(),
  cwd: z.string().nullable(),
  branch: z.string().optional(),
  /** A later notice with this key, from the same place, updates this one. */
  key: z.string().nullable(),
  /** Unix milliseconds. */
  at: z.number(),
  /** A notice is `open` until it is `resolved`, and a question until it has an outcome. */
  state: z.enum(['open', 'resolved', 'answered', ...UNANSWERED]),
  /** The labels of the picked choices, or the typed text. */
  answer: z.string().nullable(),
});
export type InboxItem = z.infer<typeof inboxItemSchema>;

const cwd = z.string().max(MAX_PATH_CHARS).optional();

/** The parameters of an asker that asks again if the app restarts. */
export const askingAgain = {
  /** Random, and the same at each attempt. The question then keeps its id, its times and an answer not yet delivered. */
  token: id.optional(),
  /** How long ago the asker first tried. */
  waited_ms: z.number().min(0).optional(),
  /** The asker's process. If it has ended, a restarted app does not wait for it to ask again. */
  pid: z.int32().min(1).optional(),
};

export const questionMethods = {
  /** The pending ones, oldest first. */
  'question.list': returning<Question[]>()({}),
  /**
   * Asks the user a question, and returns when the question closes. The question is cancelled if this connection closes
   * first, and is superseded by a later question with the same `key`. If the app goes away, call again with the same
   * `token` once it is back: the question keeps its id.
   */
  'question.ask': returning<QuestionOutcome & { id: string }>()({
    ...askingSchema.shape,
    ...targeted,
    cwd,
    key: id.optional(),
    timeout_ms,
    ...askingAgain,
  }),
  /** The first answer wins. Any later one is refused, with the reason. `by_agent` marks an agent's command. */
  'question.answer': returning<InboxItem>()({
    question_id: id,
    choices: z.array(id).max(MAX_CHOICES).optional(),
    text: z.string().max(MAX_ANSWER_CHARS).optional(),
    ...callerAndAgent,
  }),
  /** "Answer in terminal": cancels the question, so that the agent's own dialog applies. */
  'question.release': action({ question_id: id }),

  /** Notices and questions, newest first. */
  'inbox.list': returning<InboxItem[]>()({ unresolved: z.boolean().optional() }),
  'inbox.notify': returning<InboxItem>()({
    text: z.string().trim().min(1).max(MAX_BODY_CHARS),
    key: id.optional(),
    cwd,
    caller,
  }),
  /** Closes a notice, named by its id or its key. */
  'inbox.resolve': returning<InboxItem>()({ item_id: id, cwd, caller }),
  /** Forgets everything but the pending questions. */
  'inbox.clear': action({}),
};
