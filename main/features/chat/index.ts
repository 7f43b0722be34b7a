// What a window can do with a chat pane.

import { type Prompt, promptSchema } from '../../../protocol/chat';
import { mergeEdit } from '../../../protocol/edits';
import type { Git } from '../../git/git';
import { mentionedFiles } from '../../panes/chat/mentioned-files';
import { asChat } from '../../panes/kinds';
import type { Panes } from '../../panes/panes';
import type { Connection, Handlers } from '../../system/rpc/connection';
import { Followers } from '../../system/rpc/followers';
import { perConnection } from '../../system/rpc/per-connection';
import type { Attention } from '../attention/attention';
import type { Feature } from '../feature';
import type { UndoNotes } from '../undo';

/** Merges a window's edit into the stored draft. Throws if the result is more than a prompt can hold. */
function mergeDraft(stored: Prompt, edited: Prompt, base: number | undefined): Prompt {
  const text = mergeEdit(stored.text, edited.text, base);
  if (text === edited.text) return edited;
  const others = stored.images.filter(({ id }) => !edited.images.some((image) => image.id === id));
  return promptSchema.parse({ text, images: [...others, ...edited.images] });
}

interface Dependencies {
  panes: Panes;
  git: Git;
  attention: Attention;
  undoNotes: UndoNotes;
}

export function start({ panes, git, attention, undoNotes }: Dependencies): Feature {
  const chatIn = (paneId: string) => asChat(panes.get(paneId));
  /** The chats that a window shows, by pane id, each with the function that stops its updates. */
  const attachedTo = perConnection((window) => {
    const chats = new Map<string, () => void>();
    window.onClose(() => {
      for (const stopUpdates of chats.values()) stopUpdates();
    });
    return chats;
  });
  const detach = (window: Connection, paneId: string) => {
    attachedTo(window).get(paneId)?.();
    attachedTo(window).delete(paneId);
  };
  const followers = new Followers();
  const keepDraft = (window: Connection, pane_id: string, draft: Prompt) => {
    chatIn(pane_id).keepDraft(draft);
    followers.tellOthers(window, { event: 'chat.draft', data: { pane_id, draft } });
    return draft;
  };

  const handlers: Partial<Handlers> = {
    'chat.attach': ({ pane_id }, window) => {
      const chat = chatIn(pane_id);
      detach(window, pane_id);
      followers.add(window);
      const snapshot = chat.snapshot();
      attachedTo(window).set(
        pane_id,
        chat.viewers.add((update) => window.send({ event: 'chat', data: { pane_id, ...update } })),
      );
      return snapshot;
    },
    'chat.detach': ({ pane_id }, window) => detach(window, pane_id),
    'chat.submit': ({ pane_id, undo_note, steer, attach_files, submit_id, ...written }, window) => {
      const chat = chatIn(pane_id);
      const files = attach_files ? mentionedFiles(written.text, panes.get(pane_id).cwd) : [];
      const prompt = { ...written, ...(files.length > 0 && { files }) };
      chat.once(submit_id, () => {
        panes.get(pane_id).refuseIfHeld();
        attention.submittedIn(panes.get(pane_id));
        if (undo_note === false) undoNotes.drop(panes.get(pane_id), prompt.text);
        chat.submit(prompt, { steer });
      });
      if (chat.store.current.draft.text === prompt.text) keepDraft(window, pane_id, { text: '', images: [] });
    },
    'chat.files': async ({ pane_id, query }) =>
      (await import('./file-search')).findFiles(git, panes.get(pane_id).cwd, query),
    'chat.draft': ({ pane_id, base, ...edited }, window) =>
      keepDraft(window, pane_id, mergeDraft(chatIn(pane_id).store.current.draft, edited, base)),
    'chat.unqueue': ({ pane_id, prompt_id }) => void chatIn(pane_id).followUps.take(prompt_id),
    'chat.send_queued': ({ pane_id, prompt_id, steer }) => chatIn(pane_id).sendQueued(prompt_id, steer),
    'chat.interrupt': ({ pane_id }) => chatIn(pane_id).conversation.interrupt(),
    'chat.compact': ({ pane_id }) => {
      panes.get(pane_id).refuseIfHeld();
      chatIn(pane_id).compact();
    },
    'chat.retry': ({ pane_id }) => chatIn(pane_id).retry(),
    'chat.trust': ({ pane_id }) => chatIn(pane_id).askForTrust(),
    'chat.configure': ({ pane_id, ...choice }) => chatIn(pane_id).configure(choice),
    'chat.upload': ({ pane_id, type, data, image_id }) => chatIn(pane_id).images.store(type, data, image_id),
    'chat.image': ({ pane_id, image_id }) => ({ data: chatIn(pane_id).images.base64Of(image_id) }),
  };
  return { handlers };
}
