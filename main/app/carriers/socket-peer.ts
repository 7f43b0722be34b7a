// One client of the control socket: when its lines are taken, and when its connection ends.
//
// herdr's clients give a string id, make one request, and may read to the end of the stream. Codemux's own give
// numbers and stay. Either may close its writing end first, which cancels its waits but not its other replies.
import type { Socket } from 'node:net';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError } from '../../../protocol/errors';
import type { HerdrEvent } from '../../../protocol/herdr';
import { MAX_LINE_BYTES } from '../../../protocol/limits';
import type { ServerMessage } from '../../../protocol/messages';
import { readLines } from '../../system/lines';
import type { Connect, Connection } from '../../system/rpc/connection';
import { MAX_UNREAD_BYTES, receiveText } from '../../system/rpc/text-carrier';

/** For a first line, and for hanging up after the last. */
const PATIENCE_MS = 30_000;
/** A request holds up the next for at most this long, so a flood cannot pile up work, nor a wait block the rest. */
const HEAD_START_MS = 50;

export class SocketPeer {
  private readonly connection: Connection;
  private readonly silence: NodeJS.Timeout;
  /** Each line is taken once the one before it has been. */
  private taken: Promise<unknown> = Promise.resolve();
  private untaken = 0;
  private unanswered = 0;
  private usesNumbers = false;
  private usesStrings = false;
  private expectsEvents = false;
  private hasFinished = false;

  constructor(
    private readonly socket: Socket,
    connect: Connect,
  ) {
    this.silence = this.dropLater();
    this.connection = connect((message) => this.send(message), { onKeepOpen: () => (this.expectsEvents = true) });
    readLines(socket, {
      maxBytes: MAX_LINE_BYTES,
      onLine: (line) => line.trim() && this.inTurn(() => receiveText(this.connection, line)),
      onTooLong: () => {
        const tooLong = new CodemuxError('limit', 'a line is longer than 1 MiB, which is the limit');
        this.inTurn(() => this.connection.refuse(tooLong));
        this.finish();
      },
    });
    socket.on('end', () => this.finish());
    socket.on('finish', () => this.dropLater());
    socket.on('error', () => socket.destroy());
    socket.on('close', () => this.finish());
  }

  private send(message: ServerMessage | HerdrEvent): void {
    if ('id' in message && typeof message.id === 'number') this.usesNumbers = true;
    else if ('id' in message && message.id !== '') this.usesStrings = true;
    if (this.socket.writableLength > MAX_UNREAD_BYTES) this.socket.destroy();
    else if (this.socket.writable) this.socket.write(`${JSON.stringify(message)}\n`);
  }

  private dropLater(): NodeJS.Timeout {
    const timer = setTimeout(() => this.socket.destroy(), PATIENCE_MS).unref();
    this.socket.once('close', () => clearTimeout(timer));
    return timer;
  }

  private finish(): void {
    this.inTurn(() => {
      this.hasFinished = true;
      this.connection.close();
    });
  }

  private inTurn(take: () => unknown): void {
    clearTimeout(this.silence);
    this.socket.pause();
    this.untaken++;
    this.unanswered++;
    this.taken = this.taken.then(async () => {
      await this.drained();
      await Promise.race([this.answer(take), sleep(HEAD_START_MS)]);
      await nextTurn();
      if (--this.untaken === 0) this.socket.resume();
    });
  }

  private async answer(take: () => unknown): Promise<void> {
    await take();
    const isServed = this.usesStrings && !this.usesNumbers && !this.expectsEvents;
    if (--this.unanswered === 0 && (isServed || this.hasFinished)) this.socket.end();
  }

  /** A client that does not read its replies gets no more of them. */
  private drained(): Promise<void> | undefined {
    const { socket } = this;
    if (!socket.writableNeedDrain || socket.destroyed) return;
    return new Promise((resolve) => {
      const go = () => {
        socket.off('drain', go).off('close', go);
        resolve();
      };
      socket.on('drain', go).on('close', go);
    });
  }
}
