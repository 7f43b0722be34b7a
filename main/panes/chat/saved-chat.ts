// What is saved of a chat, apart from its transcript and images.
import path from 'node:path';
import * as z from 'zod';
import { promptSchema } from '../../../protocol/chat';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';
import { checkpointSchema } from './checkpoint';
import { changeSchema } from './transcript-file';

const CHAT_VERSION = 1;

const word = z.string().nullable().default(null);
const offered = z.array(z.object({ id: z.string(), label: z.string() })).default([]);

const savedChatSchema = z.object({
  session: word,
  /** The session that has moved from here to a terminal. The history finds its messages only once. */
  moved_session: word,
  /** The chat's first prompt. Until the chat has had a prompt, its session is not worth resuming, and may not exist. */
  title: word,
  draft: promptSchema.default({ text: '', images: [] }),
  queue: z.array(promptSchema.extend({ id: z.string(), held: z.boolean() })).default([]),
  /** The prompts that were sent into the running turn, until the agent has taken or refused them. */
  steering: z.array(promptSchema.extend({ id: z.string() })).default([]),
  /** The prompt of the turn that is under way, has failed or was cut off. */
  unfinished: promptSchema.nullable().default(null),
  /** The `submit_id`s of the latest prompts. */
  submit_ids: z.array(z.string()).default([]),
  /** A saved copy of whether the chat's evidence has a turn. If it is true at start-up, the app died during that turn. */
  in_turn: z.boolean().default(false),
  /** When it last started, the agent left out the settings of this folder, because the user has not trusted it. */
  untrusted_folder: word,
  /** The options as the agent last gave them, so that the composer can show them without starting the agent. */
  options: z
    .object({
      ...{ models: offered, model: word, modes: offered, mode: word, efforts: offered, effort: word },
      commands: z.array(z.object({ name: z.string(), description: z.string(), hint: z.string() })).default([]),
      compact_prompt: word,
      takes_images: z.boolean().default(false),
      can_steer: z.boolean().default(false),
    })
    .prefault({}),
  /** The user's choices that differ from the agent's defaults. They are passed at each start. */
  chosen: z.object({ model: word, mode: word, effort: word }).prefault({}),
  todos: z
    .array(z.object({ id: z.string().optional(), text: z.string(), state: z.enum(['pending', 'active', 'done']) }))
    .default([]),
  /** Set while an agent runs. If it cannot be read, the chat comes back as it does after a reboot. */
  checkpoint: checkpointSchema.nullable().default(null).catch(null),
  /** The latest lines of the transcript, which a crash may have kept from its file. */
  unwritten: z.array(changeSchema).default([]).catch([]),
});
export type SavedChat = z.infer<typeof savedChatSchema>;

export class ChatStore {
  current: SavedChat;
  /** Why nothing can be saved: the file is from a newer version, or cannot be read. */
  private loadError: unknown = null;
  private readonly file: Store<SavedChat>;

  constructor(
    folder: string,
    notices: Notices,
    private readonly onChange: () => void,
  ) {
    this.file = new Store(path.join(folder, 'chat.json'), CHAT_VERSION, savedChatSchema, notices);
    this.current = savedChatSchema.parse({});
    try {
      this.current = this.file.load() ?? this.current;
    } catch (error) {
      this.loadError = error;
    }
  }

  checkVersion(): void {
    if (this.loadError) throw this.loadError;
  }

  /** `onChange` has the change saved, together with the rest of the chat. */
  change(changes: Partial<SavedChat>): void {
    this.current = { ...this.current, ...changes };
    this.onChange();
  }

  /** Returns whether the file has been written. */
  write(progress: Pick<SavedChat, 'checkpoint' | 'unwritten'>): boolean {
    this.current = { ...this.current, ...progress };
    return !this.loadError && this.file.keep(this.current);
  }
}
