// Collects a transcript's changes until they are saved or sent. Many small additions to one item become one change.
import type { ChatItem } from '../../../protocol/chat';
import { streamOf } from './items';
import type { Change } from './transcript-file';

export class Changes {
  /** `from` is where the item's new text begins, or null if all of it is new. */
  private readonly byId = new Map<string, { item: ChatItem; from: number | null }>();

  get isEmpty(): boolean {
    return this.byId.size === 0;
  }

  note(item: ChatItem, from: number | null): void {
    const earlier = this.byId.get(item.id);
    this.byId.set(item.id, { item, from: earlier && from !== null ? earlier.from : from });
  }

  list(): Change[] {
    return [...this.byId.values()].map(({ item, from }) =>
      from === null ? { item } : { id: item.id, from, text: streamOf(item).slice(from) },
    );
  }

  clear(): void {
    this.byId.clear();
  }
}
