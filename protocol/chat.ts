// A chat pane: its transcript, what its composer shows, and what can be done to it.
import * as z from 'zod';
import { IMAGE_TYPES, MAX_FILE_QUERY_CHARS, MAX_IMAGES, UPLOAD_PART_CHARS } from './limits';
import { action, base, id, returning, text, undo_note } from './method-parts';
import type { Asking, Question } from './questions';

export interface ChatImage {
  id: string;
  type: (typeof IMAGE_TYPES)[number];
}

export interface Prompt {
  text: string;
  images: ChatImage[];
  /** The files that the text mentions with `@`, as absolute paths, for agents that do not read mentions themselves. */
  files?: string[];
}

export interface FileEdit {
  path: string;
  /** The hunks of a unified diff, from its first `@@` on. */
  patch: string;
}

export interface ToolCall {
  /** The first word of the tool's card: `Run`, `Read`, `Edit`, `Search`, `Agent`, or the tool's own name. */
  verb: string;
  /** The command, path or pattern. */
  subject: string;
  /** Long output is cut in the middle, with a note where it was cut. */
  output: string;
  edits: FileEdit[];
  /** `background` outlives its turn. `stopped` was interrupted, ended by Stop, or cut off. */
  state: 'running' | 'background' | 'done' | 'failed' | 'refused' | 'stopped';
}

/** The tool call that a request is about. */
export interface AskedCall {
  id: string;
  /** The agent runs its calls in order, so those after this one wait too. */
  holds_later_calls?: boolean;
}

/** `at` and `ended_at` are Unix milliseconds. */
export type ChatItem = { id: string; at: number } & (
  | ({ type: 'user' } & Prompt)
  /** With `broke_off`, the request to the model failed after this text, and the agent tried again. */
  | { type: 'assistant' | 'thinking'; text: string; broke_off?: boolean }
  | ({ type: 'tool'; ended_at: number | null } & ToolCall)
  /**
   * A request from the agent to the user. While `question_id` is set, it can be answered with `question.answer`.
   * Afterwards `outcome` says how it ended.
   */
  | { type: 'request'; asking: Asking; call?: AskedCall; question_id: string | null; outcome: string | null }
  | { type: 'error'; text: string }
  /**
   * A message from Codemux, such as that a turn was interrupted or cut off. With `offers_trust`, the message offers the
   * user to call `chat.trust`.
   */
  | { type: 'notice'; text: string; offers_trust?: boolean }
);

export interface ChatOption {
  id: string;
  label: string;
}

/** One of the agent's own commands or skills. A prompt that starts with `/name` runs it. */
export interface SlashCommand {
  name: string;
  description: string;
  /** What may follow the name, such as `[instructions]`. Empty if nothing is known to. */
  hint: string;
}

/** What the agent lets the user choose and do. The lists are empty until the agent has reported them. */
export interface ChatOptions {
  models: ChatOption[];
  model: string | null;
  modes: ChatOption[];
  mode: string | null;
  /** The levels of reasoning effort that the current model has. */
  efforts: ChatOption[];
  effort: string | null;
  commands: SlashCommand[];
  /** The prompt that compacts the conversation, such as `/compact`, if the agent has one. */
  compact_prompt: string | null;
  takes_images: boolean;
  /** The agent takes a prompt in the middle of a turn. */
  can_steer: boolean;
}

export interface Todo {
  /** Set if the agent updates its todos one by one. */
  id?: string;
  text: string;
  state: 'pending' | 'active' | 'done';
}

export interface Subagent {
  id: string;
  description: string;
  since: number;
}

/** All of a chat but its items. */
export interface ChatState {
  /** A turn is under way, so a new prompt is queued. */
  busy: boolean;
  /** Why the agent is retrying a request to its model. */
  retrying: string | null;
  /** The last turn failed or was cut off, and `chat.retry` sends its prompt again. */
  can_retry: boolean;
  /** The agent runs without its folder's own settings, and `chat.trust` asks the user to trust them. */
  can_trust: boolean;
  options: ChatOptions;
  /** Queued prompts. After an interrupt, a refusal, a failure or the agent's exit they are `held` until `chat.send_queued`. */
  queue: (Prompt & { id: string; held: boolean })[];
  todos: Todo[];
  /** The subagents that are running. */
  subagents: Subagent[];
}

export interface ChatSnapshot {
  state: ChatState;
  draft: Prompt;
  items: ChatItem[];
}

/** Apply the fields in this order. Changes are batched, so that a streamed reply costs a few updates a second. */
export interface ChatUpdate {
  pane_id: string;
  /** Each replaces the item with its id, or else goes at the end. */
  items: ChatItem[];
  /** Each goes on the end of an item's `text`, or of a tool's `output`. */
  appended: { id: string; text: string }[];
  /** Present when it has changed. */
  state?: ChatState;
}

const image = z.object({ id, type: z.enum(IMAGE_TYPES) });
const prompt = { text, images: z.array(image).max(MAX_IMAGES).default([]) };
export const promptSchema = z.object({ ...prompt, files: z.array(z.string()).optional() });
const pane_id = id;
const steer = z.boolean().optional();

export const chatMethods = {
  /** Puts a chat on screen: `chat` events follow. */
  'chat.attach': returning<ChatSnapshot>()({ pane_id }),
  'chat.detach': action({ pane_id }),
  /**
   * Sends a prompt, which starts a turn, or is queued if a turn is under way. Clears the chat's draft if the draft has
   * the same text. With `steer`, the turn under way gets the prompt, if the agent allows that. With `attach_files`, the
   * files of the chat's folder that the text mentions as `@path` are attached, if the agent can take them. A call with the
   * `submit_id` of a recent one sends nothing, so a client may repeat a call whose reply was lost.
   */
  'chat.submit': action({
    pane_id,
    ...prompt,
    undo_note,
    steer,
    attach_files: z.boolean().optional(),
    submit_id: id.optional(),
  }),
  /** The files and folders of the chat's folder that match `query`, the best first. A folder ends with a slash. */
  'chat.files': returning<string[]>()({ pane_id, query: z.string().max(MAX_FILE_QUERY_CHARS) }),
  /** Saves the composer's unsent prompt. Gives the stored draft, which may include another window's edit. */
  'chat.draft': returning<Prompt>()({ pane_id, ...prompt, base }),
  /** Takes a follow-up out of the queue. */
  'chat.unqueue': action({ pane_id, prompt_id: id }),
  /** Sends a queued prompt that is `held`. During a turn, lets that prompt go next instead, or with `steer`, now. */
  'chat.send_queued': action({ pane_id, prompt_id: id, steer }),
  /** Ends the turn and its subagents. */
  'chat.interrupt': action({ pane_id }),
  /** Has the agent summarize its conversation, after the turn under way. Refused if it has no `compact_prompt`. */
  'chat.compact': action({ pane_id }),
  /** Sends the prompt of a failed turn again. Does nothing while that retry is running. */
  'chat.retry': action({ pane_id }),
  /**
   * Opens a permission request that shows what trusting the chat's folder would load. The folder is trusted if the user
   * allows the request.
   */
  'chat.trust': returning<Question>()({ pane_id }),
  'chat.configure': action({ pane_id, model: id.optional(), mode: id.optional(), effort: id.optional() }),
  /**
   * Uploads an image in parts, each in base64. Send the first part without `image_id`, and the later parts with the id
   * that the first call returned.
   */
  'chat.upload': returning<ChatImage>()({
    pane_id,
    type: z.enum(IMAGE_TYPES),
    image_id: id.optional(),
    data: z.base64().max(UPLOAD_PART_CHARS),
  }),
  /** A stored image, in base64. */
  'chat.image': returning<{ data: string }>()({ pane_id, image_id: id }),
};
