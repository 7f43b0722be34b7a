// One chat, or one session in a terminal, and the updating of its index file from its transcript.
import { statSync } from 'node:fs';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { counted } from '../../../protocol/text';
import { causeOf, findTranscript, type Reading, readTranscript } from '../../agents/history';
import type { HistoryFormat } from '../../agents/shared/history';
import type { LoggedSession } from '../../panes/terminal/session-log';
import { Queue } from '../../system/queue';
import { IndexFile } from './index-file';

/** A session may go on for a while without its pane, in its agent's background service. */
const OVER_AFTER_MS = 3_600_000;

export interface Place {
  paneId: string;
  workspaceId: string;
  project: string;
  isClosed: boolean;
}

export interface Source extends Pick<LoggedSession, 'agent' | 'since' | 'transcript' | 'resumable'> {
  /** Null for a chat that has had no prompt. */
  session: string | null;
  isChat: boolean;
  /** It is a chat whose session has moved to a terminal. */
  hasMoved: boolean;
  /** It is the latest conversation of an open pane. */
  isCurrent: boolean;
  /** Undefined if the agent's transcripts cannot be read. */
  format: HistoryFormat | undefined;
}

/** Null for a missing file. A database's latest changes are in its write-ahead log. */
function stampOf(file: string, isShared: boolean): string | null {
  const stamps = (isShared ? [file, `${file}-wal`] : [file]).map((one) => {
    const stats = statSync(one, { throwIfNoEntry: false });
    return stats && `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
  });
  return stamps[0] ? stamps.join() : null;
}

export class Conversation {
  readonly index: IndexFile;
  /** Why the last update could not read the transcript. */
  problem: string | null = null;
  /** The result of searching a folder for the transcript. */
  private found: string | null | undefined;
  private isForgotten = false;
  private readonly updates = new Queue();

  constructor(
    indexFile: string,
    public place: Place,
    public source: Source,
    private readonly environment: Promise<Record<string, string>>,
  ) {
    this.index = new IndexFile(indexFile);
  }

  /** As `history.search` names it within its pane. */
  get session(): string | null {
    return this.source.isChat ? null : this.source.session;
  }

  /** Tells the user what a search has left out. */
  get note(): string | null {
    const about = `${this.place.paneId} (${this.source.agent})`;
    if (this.problem) return `Skipped a conversation in ${about}: ${this.problem}.`;
    const damaged = this.index.header?.position?.damagedLines;
    return damaged ? `Skipped ${counted(damaged, 'damaged line')} of ${this.file}, in ${about}.` : null;
  }

  /** The time of its latest message, or 0 if the index has none. */
  get lastAt(): number {
    return this.index.isLoaded ? (this.index.header?.lastAt ?? 0) : 0;
  }

  /** Ends its updates, because its pane is deleted. Resolves once none is under way. */
  forget(): Promise<void> {
    this.isForgotten = true;
    return this.updates.idle;
  }

  /** If `read` fails, the index file has been damaged or deleted. It is then written anew, and read again. */
  async withIndex<Outcome>(read: () => Outcome): Promise<Outcome> {
    try {
      return read();
    } catch (error) {
      // The file is from a newer version, and stays as it is.
      if (error instanceof CodemuxError) throw error;
      this.index.discard();
      await this.update();
      return read();
    }
  }

  /** Never rejects. */
  update(): Promise<void> {
    return this.updates.run(async () => {
      if (!this.isForgotten) this.problem = await this.readChanges().catch((error) => messageOf(error));
    });
  }

  private get file(): string | null {
    const { transcript } = this.source;
    return typeof transcript === 'string' ? transcript : (this.found ?? null);
  }

  /** Gives the problem, if there is one. */
  private async readChanges(): Promise<string | null> {
    const { format, transcript, session, since, isCurrent, isChat } = this.source;
    if (!format) return 'Codemux cannot read this agent’s transcripts';
    if (!this.file && (isCurrent || this.found === undefined)) this.found = await findTranscript(transcript);
    const { file, index } = this;
    const isShared = 'read' in format && !!format.isShared;
    const isFinal = isShared && !isCurrent && index.header?.finalSince === since;
    const stamp = file && stampOf(file, isShared);
    // Some agents delete old transcripts. The index then keeps what it has.
    if (!stamp) return index.header || isChat ? null : `its transcript is missing${file ? ` (${file})` : ''}`;

    if (!isFinal && stamp !== index.header?.stamp) {
      const before = this.indexed();
      const read = await readTranscript(
        { file, format, session: session ?? '', env: await this.environment },
        before,
      ).catch((error) => {
        throw new Error(`${file} cannot be read (${causeOf(error)})`);
      });
      const said = read.messages.filter(({ role }) => role !== 'tool');
      const isOver = !isCurrent && Date.now() - (said.at(-1)?.at ?? since) > OVER_AFTER_MS;
      // A transcript that has lost all its messages does not take those of the index with it.
      const messages = said.length > 0 ? said : before.messages;
      await index.write(messages, { stamp, position: read.position, finalSince: isOver ? since : null });
    }
    return index.header?.count || isChat ? null : `${file} has no messages in a format that Codemux knows`;
  }

  private indexed(): Reading {
    try {
      return { messages: this.index.slice(), position: this.index.header?.position ?? null };
    } catch {
      return { messages: [], position: null };
    }
  }
}
