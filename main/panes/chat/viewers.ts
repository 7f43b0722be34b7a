// Sends a chat's changes to the windows that show it. While there are none, no changes are collected.
import type { ChatItem, ChatState, ChatUpdate } from '../../../protocol/chat';
import { Changes } from './changes';

const GATHER_MS = 60;

type Viewer = (update: Omit<ChatUpdate, 'pane_id'>) => void;

export class Viewers {
  private readonly all = new Set<Viewer>();
  private readonly changes = new Changes();
  private sentState = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly stateNow: () => ChatState) {}

  /** The viewer gets every change from this moment on. Returns the function that removes it. */
  add(viewer: Viewer): () => void {
    this.send();
    this.all.add(viewer);
    return () => this.all.delete(viewer);
  }

  itemChanged(item: ChatItem, from: number | null): void {
    if (this.all.size > 0) this.changes.note(item, from);
    this.sendSoon();
  }

  sendSoon(): void {
    if (this.all.size > 0) this.timer ??= setTimeout(() => this.send(), GATHER_MS);
  }

  private send(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const [changes, state] = [this.changes.list(), this.stateNow()];
    const stateText = JSON.stringify(state);
    const isStateNew = stateText !== this.sentState;
    this.changes.clear();
    this.sentState = stateText;
    if (changes.length === 0 && !isStateNew) return;
    const items = changes.flatMap((change) => ('item' in change ? change.item : []));
    const appended = changes.flatMap((change) => ('item' in change ? [] : { id: change.id, text: change.text }));
    for (const viewer of this.all) viewer({ items, appended, ...(isStateNew && { state }) });
  }
}
