// The chats on screen, as the window's commands reach them.
import { activePaneId } from '../machine/selectors';
import { useView } from '../machine/view';
import type { Size } from '../terminal/stream';

export interface ChatHandle {
  focus(): void;
  /** The whole transcript, while all of it is selected. Only a part is ever drawn. */
  selectedTranscript(): string | undefined;
  selectAll(): void;
  paste(): Promise<void>;
  /** About that of a terminal in its place. */
  size(): Size;
}

export const chatsOnScreen = new Map<string, ChatHandle>();

export const activeChat = (): ChatHandle | undefined => chatsOnScreen.get(activePaneId(useView.getState()) ?? '');
