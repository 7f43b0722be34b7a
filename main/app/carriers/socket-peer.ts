// One client of the control socket: when its request lines are processed, and when its connection ends.
//
// herdr's clients give a string id, make one request, and may read to the end of the stream. Codemux's own give
// numbers and stay connected. Either kind may close its writing end first, which cancels its waits but not its other
// replies.
import type { Socket } from 'node:net';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError } from '../../../protocol/errors';
import type { HerdrEvent } from '../../../protocol/herdr';
import { MAX_LINE_BYTES } from '../../../protocol/limits';
import type { ServerMessage } from '../../../protocol/messages';
import { readLines } from '../../system/lines';
import type { Connect, Connection } from '../../system/rpc/connection';
import { MAX_UNREAD_BYTES, receiveText } from '../../system/rpc/text-carrier';

/** A client is dropped if it takes longer than this to send its first line, or to hang up after the server has. */
const IDLE_TIMEOUT_MS = 30_000;
/**
 * The next request starts when this one is answered, or after this long. So a flood cannot pile up work, and a long
 * wait does not block later requests.
 */
const MAX_BLOCKING_MS = 50;

export class SocketPeer {
  private readonly connection: Connection;
  private readonly firstLineTimeout: NodeJS.Timeout;
  /** Lines are processed in order, through this chain of promises. */
  private queue: Promise<unknown> = Promise.resolve();
  private queuedCount = 0;
  private unansweredCount = 0;
  private usesNumbers = false;
  private usesStrings = false;
  private expectsEvents = false;
  private hasFinished = false;

  constructor(
    private readonly socket: Socket,
    connect: Connect,
  ) {
    this.firstLineTimeout = this.dropLater();
    this.connection = connect((message) => this.send(message), { onKeepOpen: () => (this.expectsEvents = true) });
    readLines(socket, {
      maxBytes: MAX_LINE_BYTES,
      onLine: (line) => line.trim() && this.enqueue(() => receiveText(this.connection, line)),
      onTooLong: () => {
        const tooLong = new CodemuxError('limit', 'a line is longer than 1 MiB, which is the limit');
        this.enqueue(() => this.connection.refuse(tooLong));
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
    const timer = setTimeout(() => this.socket.destroy(), IDLE_TIMEOUT_MS).unref();
    this.socket.once('close', () => clearTimeout(timer));
    return timer;
  }

  private finish(): void {
    this.enqueue(() => {
      this.hasFinished = true;
      this.connection.close();
    });
  }

  private enqueue(handle: () => unknown): void {
    clearTimeout(this.firstLineTimeout);
    this.socket.pause();
    this.queuedCount++;
    this.unansweredCount++;
    this.queue = this.queue.then(async () => {
      await this.drained();
      await Promise.race([this.answer(handle), sleep(MAX_BLOCKING_MS)]);
      await nextTurn();
      if (--this.queuedCount === 0) this.socket.resume();
    });
  }

  private async answer(handle: () => unknown): Promise<void> {
    await handle();
    const isSingleRequest = this.usesStrings && !this.usesNumbers && !this.expectsEvents;
    if (--this.unansweredCount === 0 && (isSingleRequest || this.hasFinished)) this.socket.end();
  }

  /**
   * Waits until the client has read the earlier replies, so that replies cannot pile up for a client that does not
   * read.
   */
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
