// A manifest is the part of an agent's definition that is plain data. docs/agents.md explains each field.
import * as z from 'zod';
import { asTitle } from '../../../protocol/text';

export const MANIFEST_ENGINE = 1;

/** The Agent Client Protocol. Any other chat protocol is named after the built-in agent that has a driver for it. */
export const ACP = 'acp';

const EVENT_MEANINGS = [
  ...['open', 'session_started', 'session_resumed', 'session_changed', 'session_quit', 'session_cut', 'session_ended'],
  ...['prompted', 'working', 'activity', 'said', 'stumbled', 'finished', 'failed', 'aborted'],
  ...[
    'describing',
    'dialog',
    'dialog_answered',
    'asking',
    'blocked',
    'answered',
    'work_started',
    'work_ended',
    'ignored',
  ],
] as const;
export const TITLE_MEANINGS = ['open', 'spinning', 'still', 'working', 'blocked', 'ready', 'watching'] as const;

const words = z.array(z.string()).default([]);
const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
/** Paths into a payload, such as `tool_input.questions.*.question`. */
const paths = listOf(z.string().min(1));
const kind = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z][\w.-]{0,31}$/, 'must be one word of at most 32 letters, digits or ._-');

function isPattern(source: string): boolean {
  try {
    return !!new RegExp(source, 'u');
  } catch {
    return false;
  }
}
const pattern = z.string().refine(isPattern, 'must be a regular expression');

const ruleSchema = z.preprocess(
  (rule) => (typeof rule === 'string' ? { means: rule } : rule),
  z.object({
    /** Each path must hold one of its values; `true` stands for any that is not empty. */
    when: z.record(z.string(), listOf(z.union([z.string(), z.literal(true)]))).default({}),
    means: z.enum(EVENT_MEANINGS),
    text: paths.optional(),
    verb: z.string().optional(),
    otherwise: z.string().optional(),
  }),
);
export type Rule = z.infer<typeof ruleSchema>;

const KEY = '(Enter|Escape|C-[a-z])';
const keySequence = z.string().regex(new RegExp(`^${KEY}( ${KEY})*$`), 'must be keys such as "C-c" or "Escape Escape"');

export const identitySchema = z.looseObject({ engine: z.int().min(1), agent: kind }, 'the file must hold one object');

export const manifestSchema = z.object({
  ...identitySchema.shape,
  label: z.string().overwrite(asTitle).optional(),
  command: z.string().min(1).optional(),
  /** The newest version of the agent that Codemux's tests have run. */
  tested_version: z.string().optional(),
  aliases: z.array(kind).default([]),
  herdr_names: words,
  /** Other names, besides the command's, by which the agent's process is recognised. A name may end in `*`. */
  processes: words,
  /** Any of these arguments runs the agent without its interface. */
  headless_args: words,
  /** Seconds. */
  working_ttl: z.number().positive().optional(),
  /** Arguments that give a first `{prompt}`. */
  prompt_args: z.array(z.string()).optional(),
  /** Arguments that choose a `{model}`, and names to suggest. From version `removed_in` on, only a chat can choose. */
  model: z.object({ args: z.array(z.string()), names: words, removed_in: z.string().optional() }).optional(),
  /** The permission modes that a task can start in. `chat` is the mode's id in the agent's chat protocol. */
  modes: z
    .array(
      z.object({
        id: kind,
        label: z.string().overwrite(asTitle),
        args: z.array(z.string()),
        removed_in: z.string().optional(),
        chat: z.string().optional(),
        skips_approvals: z.boolean().default(true),
      }),
    )
    .default([]),
  resume: z
    .object({
      /** Arguments that continue a `{session}`. */
      args: z.array(z.string()),
      /** The launch options to repeat: those with no value, with one, and with several. */
      flags: words,
      options: words,
      lists: words,
      /**
       * Options that only choose a session or give a first prompt. The user is told about any other option that a
       * resume drops.
       */
      skips: words,
      /** The payload path that holds the agent's arguments, for an agent that overwrites its own command line. */
      argv: z.string().optional(),
      /** Variables that are safe to store. */
      env: words,
    })
    .optional(),
  /** For an agent whose hooks may come from a daemon, which serves many terminals but has the variables of only one. */
  daemon: z.object({ args: words, unless_args: words, terminals: z.boolean().default(false) }).optional(),
  /** The agent's program-status reports also cover sessions of its other terminals, so they prove nothing about a pane. */
  shared_reports: z.boolean().default(false),

  /**
   * How a chat pane drives the agent: the protocol, the arguments that make the agent speak that protocol, and how many
   * seconds the agent may take to start.
   */
  chat: z
    .object({
      protocol: z.string(),
      args: words,
      /** The agent whose ACP dialect this one uses, if not its own. */
      dialect: z.string().optional(),
      /** The ACP method to `authenticate` with, if the agent asks for that. */
      auth_method: z.string().optional(),
      start_timeout: z.number().positive().max(3600).default(90),
    })
    .optional(),

  interrupt_keys: z.array(keySequence).default([]),
  /** What the agent does without sending an event, so that Codemux has to infer it from the user's keys. */
  unannounced: z.array(z.enum(['answer', 'interrupt'])).default([]),
  titles: z.array(z.object({ match: pattern, means: z.enum(TITLE_MEANINGS) })).default([]),
  /** A pattern for the terminal title, whose first group is the session's name. */
  title_name: pattern.optional(),
  /** The agent clears the terminal's progress bar when a turn is over, and only then. */
  progress: z.boolean().default(false),

  fields: z
    .object({
      event: paths.default(['hook_event_name']),
      session: paths.default(['session_id']),
      transcript: paths.default(['transcript_path']),
      cwd: paths.default(['cwd']),
      subagent: paths.default([]),
      call: paths.default([]),
      output: paths.default([]),
    })
    .prefault({}),
  /** The prefix of prompts that the agent sends to itself. */
  own_prompt: z.string().min(1).optional(),
  events: z.record(z.string(), listOf(ruleSchema)).default({}),
});
export type Manifest = z.infer<typeof manifestSchema>;
export type TitleMeaning = (typeof TITLE_MEANINGS)[number];
