// The unsent text and images in a chat's composer (its message field). The core keeps a copy, which outlasts the
// window.
import { createStore } from 'zustand';
import type { Prompt } from '../../../protocol/chat';
import { messageOf } from '../../../protocol/errors';
import { MAX_IMAGES, MAX_SEND_BYTES } from '../../../protocol/limits';
import { randomId } from '../../ui/random-id';
import type { Machine } from '../machine/machine';
import type { PendingEdits } from '../machine/pending-edits';
import { upload } from './images';

const EMPTY: Prompt = { text: '', images: [] };
const TOO_MANY_IMAGES = `A message takes at most ${MAX_IMAGES} images.`;

const isEmpty = ({ text, images }: Prompt): boolean => !text.trim() && images.length === 0;

const joined = (first: Prompt, second: Prompt): Prompt => ({
  text: [first.text, second.text].filter(Boolean).join('\n\n'),
  images: [...first.images, ...second.images],
});

/** Why a prompt cannot be sent. The core would refuse it too, but with a message that is not meant for the user. */
function problemWith({ text, images }: Prompt): string | null {
  if (images.length > MAX_IMAGES) return TOO_MANY_IMAGES;
  const isTooLong = text.length > MAX_SEND_BYTES;
  return isTooLong ? 'This is too long to send or keep. Put it in a file, and name the file.' : null;
}

export class ComposerDraft {
  readonly store = createStore(() => ({ prompt: EMPTY, uploading: 0, sent: 0, problem: null as string | null }));
  /** Prompts that have left the composer and are not yet confirmed. Until then they stay in the core's copy. */
  private submitting: Prompt[] = [];
  private uploads = Promise.resolve();

  constructor(
    private readonly machine: Machine,
    private readonly paneId: string,
    private readonly pending: PendingEdits<Prompt>,
  ) {}

  private get prompt(): Prompt {
    return this.store.getState().prompt;
  }

  private get kept(): Prompt {
    return [...this.submitting, this.prompt].reduce(joined);
  }

  /** Shows the core's draft, unless this window has an edit that the core has not received. */
  adopt(stored: Prompt): void {
    const isUnsaved = this.submitting.length > 0 || problemWith(this.prompt);
    if (!isUnsaved) this.store.setState({ prompt: this.pending.get(this.paneId) ?? stored });
  }

  change(change: Partial<Prompt>): void {
    const prompt = { ...this.prompt, ...change };
    this.saving(() => this.store.setState({ prompt, problem: problemWith(prompt) }));
  }

  private saving(edit: () => void): void {
    const before = this.kept.text;
    edit();
    if (!problemWith(this.kept)) this.pending.record(this.paneId, before, this.kept);
  }

  /** Shows an error message in the composer. Null clears it. */
  setProblem(problem: string | null): void {
    this.store.setState({ problem });
  }

  /** Puts a prompt back, above whatever has been typed since. */
  restore(prompt: Prompt): void {
    this.change(joined(prompt, this.prompt));
  }

  addImages(files: File[]): void {
    this.store.setState(({ uploading }) => ({ uploading: uploading + files.length, problem: null }));
    this.uploads = this.uploads.then(async () => {
      const refusals = new Set<string>();
      for (const file of files) {
        await this.addImage(file).catch((error) => refusals.add(messageOf(error)));
        this.store.setState(({ uploading }) => ({ uploading: uploading - 1 }));
      }
      if (refusals.size > 0) this.setProblem([...refusals].join(' '));
    });
  }

  private async addImage(file: File): Promise<void> {
    if (this.prompt.images.length >= MAX_IMAGES) throw new Error(TOO_MANY_IMAGES);
    const image = await upload(this.machine, this.paneId, file);
    this.change({ images: [...this.prompt.images, image] });
  }

  onSubmit(listener: () => void): () => void {
    return this.store.subscribe(({ sent }, before) => sent !== before.sent && listener());
  }

  async submit(how: { undo_note?: boolean; steer: boolean }): Promise<void> {
    if (this.store.getState().uploading > 0) {
      await this.uploads;
      // If an image failed to upload, the prompt is not sent without it.
      if (this.store.getState().problem) return;
    }
    const { prompt } = this;
    if (isEmpty(prompt) || problemWith(prompt)) return;
    this.submitting.push(prompt);
    this.store.setState(({ sent }) => ({ prompt: EMPTY, problem: null, sent: sent + 1 }));
    const failure = await this.machine.connection
      .callUntilAnswered('chat.submit', {
        pane_id: this.paneId,
        ...prompt,
        ...how,
        attach_files: true,
        submit_id: randomId(),
      })
      .then(() => null, messageOf);
    this.saving(() => this.submitting.splice(this.submitting.indexOf(prompt), 1));
    if (failure !== null) {
      this.restore(prompt);
      this.setProblem(`Not sent. ${failure}`);
    }
    this.pending.flush();
  }
}
