// The keeper's end of the connection to one app.
import type { Socket } from 'node:net';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { readLines } from '../../system/lines';
import type { KeeperMessage, KeeperRequest, Method, Params, Result } from '../wire';
import type { Journal, JournalLine } from './journal';

/** While an app leaves this much unread, as a frozen one does, new entries wait in the journal. */
const MAX_UNREAD_CHARS = 1024 * 1024;

export type Handlers = { [M in Method]: (params: Params<M>, from: Connection) => Result<M> | Promise<Result<M>> };

export class Connection {
  /** The number of the last entry that was sent. */
  private sentSeq = 0;
  /** The journal may hold entries that were not sent. */
  private isBehind = true;

  constructor(
    private readonly socket: Socket,
    private readonly handlers: Handlers,
    private readonly journal: Journal,
  ) {
    readLines(socket, { onLine: (line) => void this.serve(JSON.parse(line)) });
    // Every error is followed by `close`.
    socket.on('error', () => {});
    socket.on('drain', () => this.sendKeptEntries());
  }

  send(message: KeeperMessage): void {
    this.write(`${JSON.stringify(message)}\n`);
  }

  /** Takes an entry that has just been added to the journal. */
  sendEntry(line: JournalLine): void {
    this.isBehind ||= this.socket.writableLength > MAX_UNREAD_CHARS;
    if (!this.isBehind) this.writeEntry(line);
  }

  sendKeptEntries(): void {
    if (this.isBehind) for (const line of this.journal.after(this.sentSeq)) this.writeEntry(line);
    this.isBehind = false;
  }

  disconnect(): void {
    this.socket.destroySoon();
  }

  private write(text: string): void {
    if (this.socket.writable) this.socket.write(text);
  }

  private writeEntry({ seq, text }: JournalLine): void {
    this.sentSeq = seq;
    this.write(text);
  }

  /** The app relies on a reply coming after every earlier event. */
  private reply(message: KeeperMessage): void {
    this.sendKeptEntries();
    this.send(message);
  }

  private async serve<M extends Method>({ call, method, params }: KeeperRequest<M>): Promise<void> {
    try {
      const result = await this.handlers[method](params, this);
      if (call !== undefined) this.reply({ type: 'result', call, result });
    } catch (error) {
      const code = error instanceof CodemuxError ? error.code : 'internal_error';
      if (code === 'internal_error') console.error(new Date().toISOString(), method, error);
      if (call !== undefined) this.reply({ type: 'failure', call, code, message: messageOf(error) });
    }
  }
}
