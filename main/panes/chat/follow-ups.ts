// The prompts that were written during a turn: the queue that waits for its end, and those that were sent to steer it.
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
    this.store.change({ queue: [...this.all, { ...prompt, id: newId(), held: false }] });
  }

  get steering() {
    return this.store.current.steering;
  }

  addSteering(prompt: Prompt): void {
    this.store.change({ steering: [...this.steering, { ...prompt, id: newId() }] });
  }

  /** Moves a steering prompt to the queue, even a full one, under the same id. Returns false if there is none. */
  queueSteering(id: string): boolean {
    const found = this.steering.find((one) => one.id === id);
    const steering = this.steering.filter((one) => one !== found);
    if (found) this.store.change({ steering, queue: [...this.all, { ...found, held: false }] });
    return !!found;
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
