// The queue of prompts that wait for the current turn to finish.
import type { Prompt } from '../../../protocol/chat';
import { CodemuxError } from '../../../protocol/errors';
import { newId } from '../../system/ids';
import type { ChatStore } from './saved-chat';

const MAX_QUEUED = 50;

export class FollowUps {
  constructor(private readonly store: ChatStore) {}

  get all() {
    return this.store.current.queue;
  }

  /** The first prompt that may be sent without the user's confirmation. */
  get next() {
    return this.all.find(({ held }) => !held);
  }

  add(prompt: Prompt): void {
    if (this.all.length >= MAX_QUEUED) {
      throw new CodemuxError('limit', `${MAX_QUEUED} follow-ups are queued, which is the limit; remove some first`);
    }
    this.addPastLimit(prompt);
  }

  /** For a prompt that the chat has accepted already. */
  addPastLimit(prompt: Prompt): void {
    this.store.change({ queue: [...this.all, { ...prompt, id: newId(), held: false }] });
  }

  find(id: string): Prompt {
    const found = this.all.find((queued) => queued.id === id);
    if (!found) throw new CodemuxError('not_found', 'that follow-up is no longer queued; it may have been sent');
    const { id: _, held, ...prompt } = found;
    return prompt;
  }

  take(id: string): Prompt {
    const prompt = this.find(id);
    this.store.change({ queue: this.all.filter((queued) => queued.id !== id) });
    return prompt;
  }

  /** Makes the queued prompts wait for the user. They were written on the assumption that the turn would go well. */
  hold(): void {
    if (this.next) this.store.change({ queue: this.all.map((queued) => ({ ...queued, held: true })) });
  }
}
