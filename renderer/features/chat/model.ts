// The window's copy of one chat. It outlives a tab switch, and so keeps the reader's place and folds.
import type { VirtualItem } from '@tanstack/react-virtual';
import { createStore } from 'zustand';
import type { ChatItem, ChatState, Prompt } from '../../../protocol/chat';
import { messageOf } from '../../../protocol/errors';
import { core, onEvent } from '../machine/connection';
import { PendingEdits } from '../machine/pending-edits';
import { useView } from '../machine/view';
import { Draft } from './draft';
import { updated } from './updates';

interface Contents {
  /** Null until the core has answered. */
  state: ChatState | null;
  items: ChatItem[];
  /** By item, where the user has opened or closed it. */
  opened: Record<string, boolean>;
  /** Why the chat could not be read. */
  problem: string | null;
}

export class ChatModel {
  readonly store = createStore<Contents>(() => ({ state: null, items: [], opened: {}, problem: null }));
  readonly draft: Draft;
  /** Where the reader is, unless they follow the end. */
  place: { offset: number; sizes: VirtualItem[] } | null = null;

  constructor(readonly paneId: string) {
    this.draft = new Draft(paneId, pendingDrafts);
  }

  /** Keeps it current, and returns what ends that. */
  attach(): () => void {
    const { paneId: pane_id, store } = this;
    const attachment = new AbortController();
    const { signal } = attachment;
    core.call('chat.attach', { pane_id }).then(
      ({ state, items, draft }) => {
        if (signal.aborted) return;
        store.setState({ state, items, problem: null });
        this.draft.adopt(draft);
        onEvent(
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
      pendingDrafts.flush();
      // The pane may have closed.
      core.call('chat.detach', { pane_id }).catch(() => {});
    };
  }

  setOpen(itemId: string, open: boolean): void {
    this.store.setState(({ opened }) => ({ opened: { ...opened, [itemId]: open } }));
  }
}

const models = new Map<string, ChatModel>();

const pendingDrafts = new PendingEdits<Prompt>('chats', {
  save: (pane_id, prompt, base) => core.call('chat.draft', { pane_id, ...prompt, base }),
  merged: (paneId, prompt) => models.get(paneId)?.draft.adopt(prompt),
});
onEvent('chat.draft', ({ pane_id, draft }) => models.get(pane_id)?.draft.adopt(draft));

useView.subscribe(({ panes }) => {
  for (const id of models.keys()) if (!panes[id]) models.delete(id);
});

export function modelOf(paneId: string): ChatModel {
  const model = models.get(paneId) ?? new ChatModel(paneId);
  models.set(paneId, model);
  return model;
}
