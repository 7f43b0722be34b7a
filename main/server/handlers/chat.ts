import { asChat } from '../../chat/chat-pane';
import type { Services } from '../../services';
import type { Connection, Handlers } from '../connection';

function detach({ chats }: Connection, paneId: string): void {
  chats.get(paneId)?.();
  chats.delete(paneId);
}

export function chatHandlers({ panes }: Services) {
  const chatIn = (paneId: string) => asChat(panes.get(paneId));

  return {
    'chat.attach': ({ pane_id }, window) => {
      const chat = chatIn(pane_id);
      detach(window, pane_id);
      const snapshot = chat.snapshot();
      window.chats.set(
        pane_id,
        chat.viewers.add((update) => window.send({ event: 'chat', data: { pane_id, ...update } })),
      );
      return snapshot;
    },
    'chat.detach': ({ pane_id }, window) => detach(window, pane_id),
    'chat.submit': ({ pane_id, ...prompt }) => {
      const chat = chatIn(pane_id);
      chat.submit(prompt);
      chat.keepDraft({ text: '', images: [] });
    },
    'chat.draft': ({ pane_id, ...prompt }) => chatIn(pane_id).keepDraft(prompt),
    'chat.unqueue': ({ pane_id, prompt_id }) => void chatIn(pane_id).followUps.take(prompt_id),
    'chat.send_queued': ({ pane_id, prompt_id }) => chatIn(pane_id).sendQueued(prompt_id),
    'chat.interrupt': ({ pane_id }) => chatIn(pane_id).conversation.interrupt(),
    'chat.retry': ({ pane_id }) => chatIn(pane_id).retry(),
    'chat.configure': ({ pane_id, ...choice }) => chatIn(pane_id).configure(choice),
    'chat.upload': ({ pane_id, type, data, image_id }) => chatIn(pane_id).images.store(type, data, image_id),
    'chat.image': ({ pane_id, image_id }) => ({ data: chatIn(pane_id).images.base64Of(image_id) }),
  } satisfies Partial<Handlers>;
}
