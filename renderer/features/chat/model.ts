// The window's copy of one chat. It outlives a tab switch, and so keeps the scroll position and the expanded items.
import type { VirtualItem } from '@tanstack/react-virtual';
import { createStore } from 'zustand';
import type { ChatItem, ChatState, Prompt } from '../../../protocol/chat';
import { messageOf } from '../../../protocol/errors';
import { type Machine, perMachine } from '../machine/machine';
import { PendingEdits } from '../machine/pending-edits';
import { ComposerDraft } from './draft';
import { updated } from './updates';

/** Whether an item is expanded, and how to change that. */
export interface Fold {
  /** Undefined until the user or a search has expanded or collapsed the item. */
  open: boolean | undefined;
  setOpen(itemId: string, open: boolean): void;
}

interface Contents {
  /** Null until the core has answered. */
  state: ChatState | null;
  items: ChatItem[];
  /** By item id: whether the user has expanded or collapsed the item. */
  opened: Record<string, boolean>;
  /** Why the chat could not be read. */
  problem: string | null;
}

export class ChatModel {
  readonly store = createStore<Contents>(() => ({ state: null, items: [], opened: {}, problem: null }));
  readonly draft: ComposerDraft;
  /** The saved scroll position. Null when the transcript follows its end. */
  place: { offset: number; sizes: VirtualItem[] } | null = null;

  constructor(
    private readonly machine: Machine,
    readonly paneId: string,
    private readonly pendingDrafts: PendingEdits<Prompt>,
  ) {
    this.draft = new ComposerDraft(machine, paneId, pendingDrafts);
  }

  /** Subscribes to the chat's updates, and returns the function that unsubscribes. */
  attach(): () => void {
    const { machine, paneId: pane_id, store } = this;
    const attachment = new AbortController();
    const { signal } = attachment;
    machine.client.call('chat.attach', { pane_id }).then(
      ({ state, items, draft }) => {
        if (signal.aborted) return;
        store.setState({ state, items, problem: null });
        this.draft.adopt(draft);
        machine.on(
          'chat',
          (update) => {
            if (update.pane_id !== pane_id) return;
            store.setState(({ items, state }) => ({ items: updated(items, update), state: update.state ?? state }));
          },
          signal,
        );
      },
      (error) => signal.aborted || store.setState({ problem: messageOf(error) }),
    );
    return () => {
      attachment.abort();
      this.pendingDrafts.flush();
      // The call fails if the pane has closed, which is harmless.
      machine.client.call('chat.detach', { pane_id }).catch(() => {});
    };
  }

  setOpen(itemId: string, open: boolean): void {
    this.store.setState(({ opened }) => ({ opened: { ...opened, [itemId]: open } }));
  }
}

const chatsOf = perMachine((machine) => {
  const models = new Map<string, ChatModel>();
  const pendingDrafts = new PendingEdits<Prompt>(machine, 'chats', {
    save: (pane_id, prompt, base) => machine.client.call('chat.draft', { pane_id, ...prompt, base }),
    merged: (paneId, prompt) => models.get(paneId)?.draft.adopt(prompt),
  });
  machine.on('chat.draft', ({ pane_id, draft }) => models.get(pane_id)?.draft.adopt(draft));
  machine.store.subscribe(({ panes }) => {
    for (const id of models.keys()) if (!panes[id]) models.delete(id);
  });
  return { models, pendingDrafts };
});

export function modelOf(machine: Machine, paneId: string): ChatModel {
  const { models, pendingDrafts } = chatsOf(machine);
  const model = models.get(paneId) ?? new ChatModel(machine, paneId, pendingDrafts);
  models.set(paneId, model);
  return model;
}
