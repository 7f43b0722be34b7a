// Lists the conversations of the open and closed panes. It reads nothing until it is first asked.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import { definitionOf } from '../../agents/definitions';
import { chatHistory } from '../../panes/chat/history';
import { ChatStore } from '../../panes/chat/saved-chat';
import { transcriptIn } from '../../panes/chat/transcript-file';
import type { Panes } from '../../panes/panes';
import type { PaneRecord } from '../../panes/record';
import { paneStore } from '../../panes/saved-pane';
import { SessionLog } from '../../panes/terminal/session-log';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import { deleteTree } from '../../system/trees';
import type { ClosedList } from '../../workspaces/closed';
import { panesIn } from '../../workspaces/closed/records';
import { workspaceIdOf } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import { Conversation, type Source } from './conversation';

export interface CatalogParts {
  paths: HomePaths;
  notices: Notices;
  layout: LayoutStore;
  closed: ClosedList;
  panes: Panes;
  environment: Promise<Record<string, string>>;
}

interface Listed {
  record: PaneRecord;
  project: string;
  /** The serial of the closed item that holds the pane. Null for an open pane. */
  serial: number | null;
}

export class Catalog {
  /** By terminal id, and then by session. */
  private readonly known = new Map<string, { serial: number | null; conversations: Map<string, Conversation> }>();

  constructor(private readonly parts: CatalogParts) {}

  /** Those of open panes come first. */
  all(): Conversation[] {
    return this.panes().flatMap((pane) => this.conversationsIn(pane));
  }

  /** The latest comes last. */
  of(paneId: string): Conversation[] {
    const pane = this.panes().find(({ record }) => record.id === paneId);
    return pane ? this.conversationsIn(pane) : [];
  }

  get(paneId: string, session: string | null): Conversation {
    const found = this.of(paneId).find((conversation) => conversation.session === session);
    if (!found) throw new CodemuxError('not_found', `${paneId} has no such conversation, or was deleted`);
    return found;
  }

  /** A chat whose session has moved cannot continue it. This gives a conversation that can, if one is left. */
  continuationOf(conversation: Conversation): Conversation {
    const { session, hasMoved } = conversation.source;
    if (!hasMoved) return conversation;
    return this.all().find(({ source }) => source.session === session && !source.hasMoved) ?? conversation;
  }

  /** Deleting a pane deletes its index. An update that was under way just then would write a file of it again. */
  async forgetDeleted(): Promise<void> {
    if (this.known.size === 0) return;
    const listed = new Set(this.panes().map(({ record }) => record.terminal_id));
    for (const [terminalId, { conversations }] of [...this.known].filter(([id]) => !listed.has(id))) {
      this.known.delete(terminalId);
      await Promise.all([...conversations.values()].map((conversation) => conversation.forget()));
      await deleteTree(this.folderOf(terminalId));
    }
  }

  private panes(): Listed[] {
    const { layout, closed } = this.parts;
    return [
      ...layout.current.workspaces.flatMap(({ panes, project }) =>
        panes.map((record) => ({ record, project, serial: null })),
      ),
      ...closed.store
        .all()
        .flatMap((item) => panesIn(item).map((record) => ({ record, project: item.project, serial: item.serial }))),
    ];
  }

  private conversationsIn({ record, project, serial }: Listed): Conversation[] {
    const before = this.known.get(record.terminal_id);
    if (serial !== null && before?.serial === serial) return [...before.conversations.values()];

    const place = {
      ...{ paneId: record.id, workspaceId: workspaceIdOf(record.id) },
      ...{ project: asTitle(project), isClosed: serial !== null },
    };
    const conversations = new Map<string, Conversation>();
    for (const source of this.sourcesIn(record)) {
      const key = source.isChat ? '' : (source.session ?? '');
      const conversation =
        before?.conversations.get(key) ??
        new Conversation(this.indexFileOf(record, key), place, source, this.parts.environment);
      conversations.set(key, Object.assign(conversation, { place, source }));
    }
    this.known.set(record.terminal_id, { serial, conversations });
    return [...conversations.values()];
  }

  private sourcesIn(record: PaneRecord): Source[] {
    const { paths, notices, panes } = this.parts;
    const pane = panes.find(record.id);
    const logged = pane?.kind === 'terminal' ? pane.sessions.all : this.savedSessions(record);
    const sources: Source[] = logged.map(({ id, ...session }, index) => ({
      ...session,
      ...{
        session: id,
        isChat: false,
        hasMoved: false,
        isCurrent: pane?.kind === 'terminal' && index === logged.length - 1,
      },
      format: definitionOf(session.agent)?.history,
    }));
    if (record.kind !== 'chat') return sources;

    const folder = path.join(paths.chats, record.terminal_id);
    // A chat saves what it streams only twice a second.
    if (pane?.kind === 'chat' && pane.chat.transcript.unwritten().length > 0) pane.chat.transcript.save();
    const saved = (pane?.kind === 'chat' ? pane.chat.store : new ChatStore(folder, notices, () => {})).current;
    const session = saved.session ?? saved.moved_session;
    const chat = { agent: record.agent, session, since: 0, resumable: null, isChat: true, isCurrent: !!pane };
    return [
      ...sources,
      { ...chat, hasMoved: session !== saved.session, transcript: transcriptIn(folder), format: chatHistory },
    ];
  }

  private savedSessions({ kind, terminal_id }: PaneRecord) {
    const { paths, notices } = this.parts;
    const log = new SessionLog(this.folderOf(terminal_id), notices);
    // A pane that was closed before there was a history has only its last session, in its own file.
    const saved =
      kind === 'terminal' && log.all.length === 0 && paneStore(paths.panes, terminal_id, notices).loadIfReadable();
    if (saved)
      log.follow(saved.state, saved.resumable, () => {
        const { env = {}, command = [], cwd = saved.cwd } = saved.resumable ?? {};
        return { env, argv: command, cwd };
      });
    return log.all;
  }

  /** A session's id comes from an agent, so it is not used as a file name. */
  private indexFileOf({ terminal_id }: PaneRecord, session: string): string {
    const name = session ? createHash('sha256').update(session).digest('hex').slice(0, 16) : 'chat';
    return path.join(this.folderOf(terminal_id), `${name}.index`);
  }

  private folderOf(terminalId: string): string {
    return path.join(this.parts.paths.history, terminalId);
  }
}
