// The kinds of pane. A new kind also needs a record (record.ts), a view (protocol/view.ts) and a component in the renderer.
import { CodemuxError } from '../../protocol/errors';
import { BrowserPane } from './browser/browser-pane';
import type { Chat } from './chat/chat';
import { ChatPane } from './chat/chat-pane';
import type { PaneParts, PaneWorkspace } from './pane';
import type { PaneRecord } from './record';
import { TerminalPane } from './terminal/terminal-pane';

export type AnyPane = TerminalPane | ChatPane | BrowserPane;

export function createPane(record: PaneRecord, workspace: PaneWorkspace, parts: PaneParts): AnyPane {
  switch (record.kind) {
    case 'terminal':
      return new TerminalPane(record, workspace, parts);
    case 'chat':
      return new ChatPane(record, workspace, parts);
    case 'browser':
      return new BrowserPane(record, workspace, parts);
  }
}

export function asTerminal(pane: AnyPane): TerminalPane {
  if (pane.kind === 'terminal') return pane;
  throw new CodemuxError('refused', `${pane.id} is a ${pane.kind}, which has no terminal`, {
    cli:
      pane.kind === 'chat'
        ? 'use codemux send for a prompt, and codemux answer for a question'
        : 'see codemux browser --help',
  });
}

export function asChat(pane: AnyPane): Chat {
  if (pane.kind === 'chat') return pane.chat;
  throw new CodemuxError('refused', `${pane.id} is a ${pane.kind}, and not a chat`);
}
